description: A small office building with a loading dock.
time: "14:03"
occupancy: 23
devices:
  light.lobby: &light
    name: Lobby lights
    tags: [lighting, lobby]
    state: {on: false, brightness: 0}
    actions:
      turn_on:
        description: Switch on at full brightness.
        risk: write
        effects: {on: true, brightness: 100}
      turn_off:
        description: Switch off.
        risk: write
        effects: {on: false, brightness: 0}
      set_brightness:
        description: Dim to a percentage; 0 switches off.
        risk: write
        arguments:
          percent: {type: number, minimum: 0, maximum: 100}
        effects: {on: {gt: [$.with.percent, 0]}, brightness: $.with.percent}
  light.floor2_east:
    <<: *light
    name: Second floor lights, east
    tags: [lighting, floor2]
  light.floor2_west:
    <<: *light
    name: Second floor lights, west
    tags: [lighting, floor2]

  lock.dock_door: &lock
    name: Dock door lock
    tags: [access]
    state: {locked: true}
    actions:
      lock:
        description: Lock the door.
        risk: write
        effects: {locked: true}
      unlock:
        description: Unlock the door, so that anyone can enter.
        risk: destructive
        effects: {locked: false}
  lock.server_room:
    <<: *lock
    name: Server room lock

  hvac.zone1: &hvac
    name: Heating and cooling, zone 1
    tags: [climate]
    state: {target_celsius: 22, eco: false}
    actions:
      set_target:
        description: Set the temperature to keep.
        risk: write
        arguments:
          celsius: {type: number}
        effects: {target_celsius: $.with.celsius}
      eco_mode:
        description: Switch to saving energy.
        risk: write
        effects: {eco: true}
  hvac.zone2:
    <<: *hvac
    name: Heating and cooling, zone 2

  sensor.occupancy:
    name: People counter
    state: {count: $.world.occupancy}
    actions: &readable
      read: {description: Report the current state., risk: safe}
  sensor.door_dock:
    name: Dock door sensor
    state: {open: false}
    actions: *readable
    events:
      opened:
        effects: {open: true}
  meter.power:
    name: Power meter
    state: {kw: 48.2}
    actions: *readable

  notify.facilities:
    name: Messages to the facilities team
    state: {sent_today: 0}
    actions:
      send:
        description: Send a message, which a person will read.
        risk: external_side_effect
        arguments:
          message: {type: string}
        effects: {sent_today: {add: [$.state.sent_today, 1]}}
        reply: {delivered: true, message: $.with.message}
