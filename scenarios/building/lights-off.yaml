title: every light goes off at ten, and not before
why: A flow that misses one light, or runs early, reads just like one that is right.
tags: [flow]
input: Every day at 22:00, turn off every device with the tag lighting.
simulate:
  - name: nothing before ten
    advance: [{to_time: "21:59"}]
    expect: {absent: [fired]}
  - name: all three by the next morning
    advance: [{to_time: "06:00"}]
    expect:
      mentions_all: {calls: [light.lobby.turn_off, light.floor2_east.turn_off, light.floor2_west.turn_off]}
      mentions_none: {calls: [turn_on]}
