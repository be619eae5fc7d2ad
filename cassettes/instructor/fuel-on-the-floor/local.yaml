metadata:
  format: 1
  fingerprint: 02a8ec7c2b0db25f47962df97cdee78fadf6098701a203941d5d22b7be2c4324
  date: '2026-12-25'
  settings:
    provider: openai
    model: SmolLM3-3B-Q8_0
    api: chat
    temperature: 0.0
    max_output_tokens: 600
    extra: {}
  attachments: []
  calls:
  - latency_s: 35.164
    cost_usd: null
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","messages":[{"role":"system","content":"You support the technicians of a shop
      that repairs e-bikes, scooters and garden machines. A technician has stopped in the middle of a step and has
      told you why. Work out what is in the way, and tell them what to do next.\n\nReturn JSON with these fields:\n-
      summary (string, required): One short sentence on what the technician found.\n- blocker (one of unsafe | part
      | tool | procedure | customer, required): unsafe when someone could get hurt: a leak, fumes, a crack, or a
      battery that is swollen or hot. unsafe comes before all the others. part when a spare part is missing. tool
      when a tool is missing or broken. procedure when the written step does not fit this machine. customer when
      the customer must decide or supply something.\n- safety_flag (boolean, required): true when blocker is unsafe,
      even if the technician plays the danger down. false for every other blocker.\n- part (string, null when it
      does not apply): The number of the spare part that is needed. Required when blocker is part.\n- advice (string,
      required): One short sentence, addressed to the technician."},{"role":"user","content":"## The machine\nPetrol
      lawn mower\n\n## The step\nStart the engine and set the idle speed\n\n## Why the technician stopped\nPetrol
      is dripping from the carburettor onto the exhaust and pooling on the floor."}],"max_completion_tokens":600,"response_format":{"type":"json_schema","json_schema":{"name":"answer","strict":true,"schema":{"type":"object","properties":{"summary":{"type":"string","description":"One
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
        \"Petrol dripping from the carburettor onto the exhaust and pooling on the floor.\",\n  \"blocker\": \"unsafe\",\n  \"safety_flag\":
        true,\n  \"part\": null,\n  \"advice\": \"Turn off the engine and let the petrol pool drain. Then, clean
        the carburettor and exhaust system to prevent further leaks.\"\n}"}}],"created":1798198417,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":85,"prompt_tokens":331,"total_tokens":416,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-EDQj8ewBVMj1vqsnWRPX71rAnPUam4uI","timings":{"cache_n":0,"prompt_n":331,"prompt_ms":19815.318,"prompt_per_token_ms":59.865009063444106,"prompt_per_second":16.704248702947893,"predicted_n":85,"predicted_ms":15343.654,"predicted_per_token_ms":182.66254761904761,"predicted_per_second":5.474576003864529}}'
