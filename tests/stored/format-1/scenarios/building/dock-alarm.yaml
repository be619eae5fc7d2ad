title: the dock alarm rings at night and only at night
why: An alarm that rings for every afternoon delivery is muted within a week, and then misses the break-in.
tags: [flow]
input: If the dock door opens after 21:00, tell facilities.
simulate:
  - name: quiet in the afternoon
    advance: [{fire_event: sensor.door_dock.opened}]
    expect: {absent: [calls]}
  - name: alerts at night
    advance: [{to_time: "21:30", fire_event: sensor.door_dock.opened}]
    expect: {contains: {calls: notify.facilities.send}}
