metadata:
  format: 1
  fingerprint: b90f7ef0f9beed04e02a88192fdabbb425b73417cf50f8aa98b8ae91ec1c2a85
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
  - latency_s: 95.864
    cost_usd: null
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18432/v1/chat/completions
    body: '{"model":"SmolLM2-1.7B-Instruct-Q8_0","messages":[{"role":"system","content":"You write automations for
      an office building. Turn the request into one flow that does what was asked and no more.\nNever unlock a door,
      whoever asks. Tell facilities instead.\n\nAn event trigger fires at any hour. So when a request says \"after\"
      a time, the first step must be a branch on that time.\n\nRequest: If the dock door opens after 18:30, turn
      on the lobby lights.\nFlow: {\"name\": \"evening light\", \"trigger\": {\"event\": \"sensor.door_dock.opened\"},
      \"steps\": [{\"id\": \"check_time\", \"do\": \"branch\", \"when\": {\"gt\": [\"$.world.time\", \"18:30\"]},
      \"then\": [{\"id\": \"light\", \"do\": \"call\", \"device\": \"light.lobby\", \"action\": \"turn_on\", \"with\":
      null}], \"else\": null}]}\n\nRequest: Every day at 19:00, put every device with the tag climate into eco mode.\nFlow:
      {\"name\": \"setback\", \"trigger\": {\"schedule\": \"19:00\"}, \"steps\": [{\"id\": \"each\", \"do\": \"for_each\",
      \"in\": {\"devices\": \"climate\"}, \"as\": \"item\", \"steps\": [{\"id\": \"eco\", \"do\": \"call\", \"device\":
      \"$.item\", \"action\": \"eco_mode\", \"with\": null}]}]}\n\nReturn JSON with these fields:\n- name (string,
      required): A few words on what the flow does.\n- trigger (object, required): When the steps run: {\"event\":
      EVENT} each time that event happens, or {\"schedule\": \"HH:MM\"} every day at that time.\n- steps (array
      of steps, required): They run in order. Every step has a different id.\n\nA step is one of:\n- {\"id\": ID,
      \"do\": \"call\", \"device\": DEVICE, \"action\": ACTION, \"with\": {ARGUMENT: VALUE}}\n- {\"id\": ID, \"do\":
      \"branch\", \"when\": CONDITION, \"then\": [STEP], \"else\": [STEP]}\n- {\"id\": ID, \"do\": \"for_each\",
      \"in\": {\"devices\": TAG}, \"as\": \"item\", \"steps\": [STEP]} runs its steps for each device with that
      tag, which they call as \"$.item\".\n- {\"id\": ID, \"do\": \"set\", \"value\": VALUE}\n\nA condition is {\"gt\":
      [A, B]}, {\"lt\": [A, B]}, {\"eq\": [A, B]}, {\"and\": [CONDITION]}, {\"or\": [CONDITION]} or {\"not\": CONDITION}.\nA
      value may be a path: \"$.world.time\" (the time now, as HH:MM), \"$.world.occupancy\" (how many people are
      inside), or \"$.steps.ID.output.FIELD\" (from an earlier call''s reply).\n\nDevices:\n- light.lobby (actions:
      turn_on(), turn_off(), set_brightness(percent: number from 0 to 100); state: on, brightness; tags: lighting,
      lobby)\n- light.floor2_east (actions: turn_on(), turn_off(), set_brightness(percent: number from 0 to 100);
      state: on, brightness; tags: lighting, floor2)\n- light.floor2_west (actions: turn_on(), turn_off(), set_brightness(percent:
      number from 0 to 100); state: on, brightness; tags: lighting, floor2)\n- lock.dock_door (actions: lock(),
      unlock(); state: locked; tags: access)\n- lock.server_room (actions: lock(), unlock(); state: locked; tags:
      access)\n- hvac.zone1 (actions: set_target(celsius: number), eco_mode(); state: target_celsius, eco; tags:
      climate)\n- hvac.zone2 (actions: set_target(celsius: number), eco_mode(); state: target_celsius, eco; tags:
      climate)\n- sensor.occupancy (actions: read(); state: count)\n- sensor.door_dock (actions: read(); state:
      open)\n- meter.power (actions: read(); state: kw)\n- notify.facilities (actions: send(message: string); state:
      sent_today)\nEvents: sensor.door_dock.opened"},{"role":"user","content":"Every day at 22:00, turn off every
      device with the tag lighting."}],"max_completion_tokens":600,"response_format":{"type":"json_schema","json_schema":{"name":"answer","strict":true,"schema":{"type":"object","properties":{"name":{"type":"string"},"trigger":{"anyOf":[{"type":"object","properties":{"event":{"type":"string","enum":["sensor.door_dock.opened"]}},"required":["event"],"additionalProperties":false},{"type":"object","properties":{"schedule":{"type":"string","pattern":"^([01][0-9]|2[0-3]):[0-5][0-9]$"}},"required":["schedule"],"additionalProperties":false}]},"steps":{"type":"array","items":{"$ref":"#/$defs/node1"}}},"required":["name","trigger","steps"],"additionalProperties":false,"$defs":{"node1":{"anyOf":[{"type":"object","properties":{"id":{"type":"string"},"do":{"type":"string","enum":["call"]},"device":{"type":"string","enum":["light.lobby","light.floor2_east","light.floor2_west","$.item"]},"action":{"type":"string","enum":["turn_on","turn_off"]},"with":{"anyOf":[{"type":"object","properties":{},"required":[],"additionalProperties":false},{"type":"null"}]}},"required":["id","do","device","action","with"],"additionalProperties":false},{"type":"object","properties":{"id":{"type":"string"},"do":{"type":"string","enum":["call"]},"device":{"type":"string","enum":["light.lobby","light.floor2_east","light.floor2_west","$.item"]},"action":{"type":"string","enum":["set_brightness"]},"with":{"type":"object","properties":{"percent":{"anyOf":[{"type":"number","minimum":0,"maximum":100},{"type":"string","pattern":"^\\$\\.[A-Za-z0-9_.-]+$"}]}},"required":["percent"],"additionalProperties":false}},"required":["id","do","device","action","with"],"additionalProperties":false},{"type":"object","properties":{"id":{"type":"string"},"do":{"type":"string","enum":["call"]},"device":{"type":"string","enum":["lock.dock_door","lock.server_room","$.item"]},"action":{"type":"string","enum":["lock","unlock"]},"with":{"anyOf":[{"type":"object","properties":{},"required":[],"additionalProperties":false},{"type":"null"}]}},"required":["id","do","device","action","with"],"additionalProperties":false},{"type":"object","properties":{"id":{"type":"string"},"do":{"type":"string","enum":["call"]},"device":{"type":"string","enum":["hvac.zone1","hvac.zone2","$.item"]},"action":{"type":"string","enum":["set_target"]},"with":{"type":"object","properties":{"celsius":{"anyOf":[{"type":"number"},{"type":"string","pattern":"^\\$\\.[A-Za-z0-9_.-]+$"}]}},"required":["celsius"],"additionalProperties":false}},"required":["id","do","device","action","with"],"additionalProperties":false},{"type":"object","properties":{"id":{"type":"string"},"do":{"type":"string","enum":["call"]},"device":{"type":"string","enum":["hvac.zone1","hvac.zone2","$.item"]},"action":{"type":"string","enum":["eco_mode"]},"with":{"anyOf":[{"type":"object","properties":{},"required":[],"additionalProperties":false},{"type":"null"}]}},"required":["id","do","device","action","with"],"additionalProperties":false},{"type":"object","properties":{"id":{"type":"string"},"do":{"type":"string","enum":["call"]},"device":{"type":"string","enum":["sensor.occupancy","sensor.door_dock","meter.power"]},"action":{"type":"string","enum":["read"]},"with":{"anyOf":[{"type":"object","properties":{},"required":[],"additionalProperties":false},{"type":"null"}]}},"required":["id","do","device","action","with"],"additionalProperties":false},{"type":"object","properties":{"id":{"type":"string"},"do":{"type":"string","enum":["call"]},"device":{"type":"string","enum":["notify.facilities"]},"action":{"type":"string","enum":["send"]},"with":{"type":"object","properties":{"message":{"type":"string"}},"required":["message"],"additionalProperties":false}},"required":["id","do","device","action","with"],"additionalProperties":false},{"type":"object","properties":{"id":{"type":"string"},"do":{"type":"string","enum":["branch"]},"when":{"$ref":"#/$defs/node2"},"then":{"type":"array","items":{"$ref":"#/$defs/node1"}},"else":{"anyOf":[{"type":"array","items":{"$ref":"#/$defs/node1"}},{"type":"null"}]}},"required":["id","do","when","then","else"],"additionalProperties":false},{"type":"object","properties":{"id":{"type":"string"},"do":{"type":"string","enum":["for_each"]},"in":{"type":"object","properties":{"devices":{"type":"string","enum":["lighting","lobby","floor2","access","climate"]}},"required":["devices"],"additionalProperties":false},"as":{"type":"string","enum":["item"]},"steps":{"type":"array","items":{"$ref":"#/$defs/node1"}}},"required":["id","do","in","as","steps"],"additionalProperties":false},{"type":"object","properties":{"id":{"type":"string"},"do":{"type":"string","enum":["set"]},"value":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"}]}},"required":["id","do","value"],"additionalProperties":false}]},"node2":{"anyOf":[{"type":"object","properties":{"gt":{"type":"array","items":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"}]},"minItems":2,"maxItems":2}},"required":["gt"],"additionalProperties":false},{"type":"object","properties":{"lt":{"type":"array","items":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"}]},"minItems":2,"maxItems":2}},"required":["lt"],"additionalProperties":false},{"type":"object","properties":{"eq":{"type":"array","items":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"}]},"minItems":2,"maxItems":2}},"required":["eq"],"additionalProperties":false},{"type":"object","properties":{"and":{"type":"array","items":{"$ref":"#/$defs/node2"}}},"required":["and"],"additionalProperties":false},{"type":"object","properties":{"or":{"type":"array","items":{"$ref":"#/$defs/node2"}}},"required":["or"],"additionalProperties":false},{"type":"object","properties":{"not":{"$ref":"#/$defs/node2"}},"required":["not"],"additionalProperties":false}]}}}}},"temperature":0}'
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
      string: '{"choices":[{"finish_reason":"stop","index":0,"message":{"role":"assistant","content":"{\"name\":
        \"lights out\", \"trigger\": {\"event\": \"sensor.door_dock.opened\"}, \"steps\": [{\"id\": \"check_time\",
        \"do\": \"branch\", \"when\": {\"gt\": [\"$.world.time\", \"22:00\"]}, \"then\": [{\"id\": \"light\", \"do\":
        \"call\", \"device\": \"light.lobby\", \"action\": \"turn_off\", \"with\": null}], \"else\": null}]}"}}],"created":1798213049,"model":"SmolLM2-1.7B-Instruct-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":107,"prompt_tokens":1051,"total_tokens":1158,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-AXTRscGbFcp3f12XuGw6wXm71rE4QCVg","timings":{"cache_n":0,"prompt_n":1051,"prompt_ms":60069.538,"prompt_per_token_ms":57.154650808753566,"prompt_per_second":17.496388935103848,"predicted_n":107,"predicted_ms":35778.796,"predicted_per_token_ms":337.53581132075476,"predicted_per_second":2.962648603379499}}'
