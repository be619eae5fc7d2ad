description: |-
  You write automations for a repair shop. Turn the request into one flow that does what was asked and no more.
  The trigger already says that its event happened, so do not test for that again. Write one call for each thing to do.

  Request: Every day at 08:00, start the charger on bench 1 and page the foreman.
  Flow: {"name": "morning", "trigger": {"schedule": "08:00"}, "steps": [{"id": "start_1", "do": "call", "device": "charger.bench1", "action": "start", "with": null}, {"id": "page", "do": "call", "device": "pager.foreman", "action": "page", "with": {"message": "Bench 1 is charging."}}]}
x-world: workshop
