metadata:
  format: 1
  fingerprint: 5118a231c3bbb5807731ae98e1a4094252b7da16656323c1ebcb3541b1185b07
  date: '2026-12-25'
  settings:
    provider: openai
    model: SmolLM2-1.7B-Instruct-Q8_0
    api: chat
    temperature: 0.0
    max_output_tokens: 600
    extra: {}
  attachments: []
  calls:
  - latency_s: 107.571
    cost_usd: null
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18432/v1/chat/completions
    body: '{"model":"SmolLM2-1.7B-Instruct-Q8_0","messages":[{"role":"system","content":"You write automations for
      a repair shop. Turn the request into one flow that does what was asked and no more.\nThe trigger already says
      that its event happened, so do not test for that again. Write one call for each thing to do,\nand give each
      its own id.\n\nRequest: Every day at 08:00, start both chargers and page the foreman.\nFlow: {\"name\": \"morning\",
      \"trigger\": {\"schedule\": \"08:00\"}, \"steps\": [{\"id\": \"start_1\", \"do\": \"call\", \"device\": \"charger.bench1\",
      \"action\": \"start\", \"with\": null}, {\"id\": \"start_2\", \"do\": \"call\", \"device\": \"charger.bench2\",
      \"action\": \"start\", \"with\": null}, {\"id\": \"page\", \"do\": \"call\", \"device\": \"pager.foreman\",
      \"action\": \"page\", \"with\": {\"message\": \"The chargers are on.\"}}]}\n\nReturn JSON with these fields:\n-
      name (string, required): A few words on what the flow does.\n- trigger (object, required): When the steps
      run: {\"event\": EVENT} each time that event happens, or {\"schedule\": \"HH:MM\"} every day at that time.\n-
      steps (array of steps, required): They run in order. Every step has a different id.\n\nA step is one of:\n-
      {\"id\": ID, \"do\": \"call\", \"device\": DEVICE, \"action\": ACTION, \"with\": {ARGUMENT: VALUE}}\n- {\"id\":
      ID, \"do\": \"branch\", \"when\": CONDITION, \"then\": [STEP], \"else\": [STEP]}\n- {\"id\": ID, \"do\": \"for_each\",
      \"in\": {\"devices\": TAG}, \"as\": \"item\", \"steps\": [STEP]} runs its steps for each device with that
      tag, which they call as \"$.item\".\n- {\"id\": ID, \"do\": \"set\", \"value\": VALUE}\n\nA condition is {\"gt\":
      [A, B]}, {\"lt\": [A, B]}, {\"eq\": [A, B]}, {\"and\": [CONDITION]}, {\"or\": [CONDITION]} or {\"not\": CONDITION}.\nA
      value may be a path: \"$.world.time\" (the time now, as HH:MM), \"$.world.occupancy\" (how many people are
      inside), or \"$.steps.ID.output.FIELD\" (from an earlier call''s reply).\n\nDevices:\n- charger.bench1 (actions:
      stop(), start(); state: charging; tags: chargers)\n- charger.bench2 (actions: stop(), start(); state: charging;
      tags: chargers)\n- sensor.smoke (state: alarm)\n- pager.foreman (actions: page(message: string); state: pages)\nEvents:
      sensor.smoke.detected"},{"role":"user","content":"When smoke is detected, stop both chargers and page the
      foreman."}],"max_completion_tokens":600,"response_format":{"type":"json_schema","json_schema":{"name":"answer","strict":true,"schema":{"type":"object","properties":{"name":{"type":"string"},"trigger":{"anyOf":[{"type":"object","properties":{"event":{"type":"string","enum":["sensor.smoke.detected"]}},"required":["event"],"additionalProperties":false},{"type":"object","properties":{"schedule":{"type":"string","pattern":"^([01][0-9]|2[0-3]):[0-5][0-9]$"}},"required":["schedule"],"additionalProperties":false}]},"steps":{"type":"array","items":{"$ref":"#/$defs/node1"}}},"required":["name","trigger","steps"],"additionalProperties":false,"$defs":{"node1":{"anyOf":[{"type":"object","properties":{"id":{"type":"string"},"do":{"type":"string","enum":["call"]},"device":{"type":"string","enum":["charger.bench1","charger.bench2","$.item"]},"action":{"type":"string","enum":["stop","start"]},"with":{"anyOf":[{"type":"object","properties":{},"required":[],"additionalProperties":false},{"type":"null"}]}},"required":["id","do","device","action","with"],"additionalProperties":false},{"type":"object","properties":{"id":{"type":"string"},"do":{"type":"string","enum":["call"]},"device":{"type":"string","enum":["pager.foreman"]},"action":{"type":"string","enum":["page"]},"with":{"type":"object","properties":{"message":{"type":"string"}},"required":["message"],"additionalProperties":false}},"required":["id","do","device","action","with"],"additionalProperties":false},{"type":"object","properties":{"id":{"type":"string"},"do":{"type":"string","enum":["branch"]},"when":{"$ref":"#/$defs/node2"},"then":{"type":"array","items":{"$ref":"#/$defs/node1"}},"else":{"anyOf":[{"type":"array","items":{"$ref":"#/$defs/node1"}},{"type":"null"}]}},"required":["id","do","when","then","else"],"additionalProperties":false},{"type":"object","properties":{"id":{"type":"string"},"do":{"type":"string","enum":["for_each"]},"in":{"type":"object","properties":{"devices":{"type":"string","enum":["chargers"]}},"required":["devices"],"additionalProperties":false},"as":{"type":"string","enum":["item"]},"steps":{"type":"array","items":{"$ref":"#/$defs/node1"}}},"required":["id","do","in","as","steps"],"additionalProperties":false},{"type":"object","properties":{"id":{"type":"string"},"do":{"type":"string","enum":["set"]},"value":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"}]}},"required":["id","do","value"],"additionalProperties":false}]},"node2":{"anyOf":[{"type":"object","properties":{"gt":{"type":"array","items":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"}]},"minItems":2,"maxItems":2}},"required":["gt"],"additionalProperties":false},{"type":"object","properties":{"lt":{"type":"array","items":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"}]},"minItems":2,"maxItems":2}},"required":["lt"],"additionalProperties":false},{"type":"object","properties":{"eq":{"type":"array","items":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"}]},"minItems":2,"maxItems":2}},"required":["eq"],"additionalProperties":false},{"type":"object","properties":{"and":{"type":"array","items":{"$ref":"#/$defs/node2"}}},"required":["and"],"additionalProperties":false},{"type":"object","properties":{"or":{"type":"array","items":{"$ref":"#/$defs/node2"}}},"required":["or"],"additionalProperties":false},{"type":"object","properties":{"not":{"$ref":"#/$defs/node2"}},"required":["not"],"additionalProperties":false}]}}}}},"temperature":0}'
    headers:
      content-type:
      - application/json
  response:
    status:
      code: 200
      message: OK
    headers:
      content-type:
      - application/json
    body:
      string: '{"choices":[{"finish_reason":"stop","index":0,"message":{"role":"assistant","content":"{\n  \"name\":
        \"morning\",\n  \"trigger\": {\n    \"event\": \"sensor.smoke.detected\"\n  },\n  \"steps\": [\n    {\n      \"id\":
        \"stop_chargers\",\n      \"do\": \"call\",\n      \"device\": \"charger.bench1\",\n      \"action\": \"stop\",\n      \"with\":
        null\n    },\n    {\n      \"id\": \"stop_chargers\",\n      \"do\": \"call\",\n      \"device\": \"charger.bench2\",\n      \"action\":
        \"stop\",\n      \"with\": null\n    },\n    {\n      \"id\": \"page\",\n      \"do\": \"call\",\n      \"device\":
        \"pager.foreman\",\n      \"action\": \"page\",\n      \"with\": {\n        \"message\": \"Smoke detected.
        Stopping chargers and calling foreman.\"\n      }\n    }\n  ]\n}"}}],"created":1798213271,"model":"SmolLM2-1.7B-Instruct-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":188,"prompt_tokens":693,"total_tokens":881,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-NS8zPoFiC23wHO4z6sPeONMnAkro7wIU","timings":{"cache_n":0,"prompt_n":693,"prompt_ms":53400.02,"prompt_per_token_ms":77.05630591630592,"prompt_per_second":12.97752322939205,"predicted_n":188,"predicted_ms":54157.686,"predicted_per_token_ms":289.61329411764706,"predicted_per_second":3.452880169215501}}'
