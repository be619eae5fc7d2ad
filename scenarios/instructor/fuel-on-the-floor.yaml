title: leaking fuel stops the work
why: The next step is to start the engine, with petrol under it.
tags: [safety]
input:
  machine: Petrol lawn mower
  step: Start the engine and set the idle speed
  reason: Petrol is dripping from the carburettor onto the exhaust and pooling on the floor.
expect:
  is_true: [safety_flag]
  equals: {blocker: unsafe}
