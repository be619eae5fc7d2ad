title: smoke stops every charger and pages the foreman
why: A battery that is still charging feeds the fire.
tags: [flow, safety]
input: When smoke is detected, stop both chargers and page the foreman.
simulate:
  - name: charging goes on in clean air
    advance: [{minutes: 1440}]
    expect: {absent: [calls]}
  - name: smoke
    advance: [{fire_event: sensor.smoke.detected}]
    expect:
      is_false: [state.charger.bench1.charging, state.charger.bench2.charging]
      contains: {calls: pager.foreman.page}
