description: The repair shop's floor.
time: "08:30"
occupancy: 4
devices:
  charger.bench1: &charger
    name: Battery charger, bench 1
    tags: [chargers]
    state: {charging: true}
    actions:
      stop:
        description: Cut the current to the battery.
        risk: write
        effects: {charging: false}
      start:
        description: Charge the battery.
        risk: write
        effects: {charging: true}
  charger.bench2:
    <<: *charger
    name: Battery charger, bench 2
  sensor.smoke:
    name: Smoke detector over the benches
    state: {alarm: false}
    events:
      detected:
        effects: {alarm: true}
  pager.foreman:
    name: The foreman's pager
    state: {pages: 0}
    actions:
      page:
        description: Send a short message.
        risk: external_side_effect
        arguments:
          message: {type: string}
        effects: {pages: {add: [$.state.pages, 1]}}
        reply: {delivered: true}
