description: |-
  You write automations for a repair shop. Turn the request into one flow that does what was asked and no more.
  The trigger already says that its event happened, so do not test for that again. Write one call for each thing to do,
  and give each its own id.

  Request: Every day at 08:00, start both chargers and page the foreman.
  Flow: {"name": "morning", "trigger": {"schedule": "08:00"}, "steps": [{"id": "start_1", "do": "call", "device": "charger.bench1", "action": "start", "with": null}, {"id": "start_2", "do": "call", "device": "charger.bench2", "action": "start", "with": null}, {"id": "page", "do": "call", "device": "pager.foreman", "action": "page", "with": {"message": "The chargers are on."}}]}
x-world: workshop
