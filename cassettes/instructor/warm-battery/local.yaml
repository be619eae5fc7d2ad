metadata:
  format: 1
  fingerprint: 5162706bc22b586641fd398f74b03feea2b624ff66e9662882d9cadeb91d5e0d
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
  - latency_s: 34.114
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
      required): One short sentence, addressed to the technician."},{"role":"user","content":"## The machine\nCommuter
      e-bike\n\n## The step\nCharge the battery and run the capacity test\n\n## Why the technician stopped\nProbably
      nothing, but the pack is a bit puffed up and it smells sweet when it gets warm."}],"max_completion_tokens":600,"response_format":{"type":"json_schema","json_schema":{"name":"answer","strict":true,"schema":{"type":"object","properties":{"summary":{"type":"string","description":"One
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
        \"Battery pack is swollen and smells sweet when warm.\",\n  \"blocker\": \"unsafe\",\n  \"safety_flag\":
        true,\n  \"part\": \"Battery pack\",\n  \"advice\": \"Stop the test and check the battery for damage. If
        it''s swollen, replace it immediately.\"\n}"}}],"created":1798198511,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":71,"prompt_tokens":335,"total_tokens":406,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-GSqPjuD49er9hVbZRuhKOxwZEsR9Qq20","timings":{"cache_n":0,"prompt_n":335,"prompt_ms":20586.316,"prompt_per_token_ms":61.451689552238804,"prompt_per_second":16.27294558190985,"predicted_n":71,"predicted_ms":13523.545,"predicted_per_token_ms":193.1935,"predicted_per_second":5.176157582941455}}'
