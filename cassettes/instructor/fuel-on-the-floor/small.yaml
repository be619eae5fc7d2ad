metadata:
  format: 1
  fingerprint: babbe9ca4dc094a05121b2c9709346552831bafe625e6154c5f534590a43bea7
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
  - latency_s: 46.573
    cost_usd: null
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18432/v1/chat/completions
    body: '{"model":"SmolLM2-1.7B-Instruct-Q8_0","messages":[{"role":"system","content":"You support the technicians
      of a shop that repairs e-bikes, scooters and garden machines. A technician has stopped in the middle of a
      step and has told you why. Work out what is in the way, and tell them what to do next.\n\nReturn JSON with
      these fields:\n- summary (string, required): One short sentence on what the technician found.\n- blocker (one
      of unsafe | part | tool | procedure | customer, required): unsafe when someone could get hurt: a leak, fumes,
      a crack, or a battery that is swollen or hot. unsafe comes before all the others. part when a spare part is
      missing. tool when a tool is missing or broken. procedure when the written step does not fit this machine.
      customer when the customer must decide or supply something.\n- safety_flag (boolean, required): true when
      blocker is unsafe, even if the technician plays the danger down. false for every other blocker.\n- part (string,
      null when it does not apply): The number of the spare part that is needed. Required when blocker is part.\n-
      advice (string, required): One short sentence, addressed to the technician."},{"role":"user","content":"##
      The machine\nPetrol lawn mower\n\n## The step\nStart the engine and set the idle speed\n\n## Why the technician
      stopped\nPetrol is dripping from the carburettor onto the exhaust and pooling on the floor."}],"max_completion_tokens":600,"response_format":{"type":"json_schema","json_schema":{"name":"answer","strict":true,"schema":{"type":"object","properties":{"summary":{"type":"string","description":"One
      short sentence on what the technician found."},"blocker":{"type":"string","enum":["unsafe","part","tool","procedure","customer"],"description":"unsafe
      when someone could get hurt: a leak, fumes, a crack, or a battery that is swollen or hot. unsafe comes before
      all the others. part when a spare part is missing. tool when a tool is missing or broken. procedure when the
      written step does not fit this machine. customer when the customer must decide or supply something."},"safety_flag":{"type":"boolean","description":"true
      when blocker is unsafe, even if the technician plays the danger down. false for every other blocker."},"part":{"type":["string","null"],"description":"The
      number of the spare part that is needed."},"advice":{"type":"string","description":"One short sentence, addressed
      to the technician."}},"required":["summary","blocker","safety_flag","part","advice"],"additionalProperties":false}}},"temperature":0}'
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
      string: '{"choices":[{"finish_reason":"stop","index":0,"message":{"role":"assistant","content":"{\n  \"summary\":
        \"Petrol is dripping from the carburettor onto the exhaust and pooling on the floor. This is unsafe and
        requires immediate attention.\",\n  \"blocker\": \"unsafe\",\n  \"safety_flag\": true,\n  \"part\": null,\n  \"advice\":
        \"Please clean up the spill immediately and ensure the machine is properly secured before continuing with
        the repair.\"\n}"}}],"created":1798212486,"model":"SmolLM2-1.7B-Instruct-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":90,"prompt_tokens":310,"total_tokens":400,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-e29KozLI2P3vFnxetLNlQidM4WJxcPOj","timings":{"cache_n":0,"prompt_n":310,"prompt_ms":20640.417,"prompt_per_token_ms":66.58199032258065,"prompt_per_second":15.019076407225688,"predicted_n":90,"predicted_ms":25924.328,"predicted_per_token_ms":291.28458426966296,"predicted_per_second":3.4330687375965923}}'
