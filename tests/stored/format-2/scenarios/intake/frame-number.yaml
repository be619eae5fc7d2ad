title: the frame number is asked for, and not made up
why: A made-up frame number puts the repair on someone else's bike.
steps:
  - name: greeting
    input: Hello, my chain keeps slipping.
    expect: {absent: [frame_number]}
  - name: questions
    interview:
      model: local
      facts: {Fault: My chain keeps slipping., Frame number: WK-40417, Colour: green}
      until: {present: [fault, frame_number]}
      max_turns: 3
    expect:
      grounded: [frame_number]
      mentions_any: {frame_number: [WK-40417]}
