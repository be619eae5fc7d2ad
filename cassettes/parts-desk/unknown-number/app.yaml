metadata:
  format: 2
  samples:
  - - fingerprint: 6201373800fc72eab2ee9a575fee60d2820da1abc622779fb8f97949bf62972c
      date: '2026-12-26'
      settings:
        function: parts_desk.desk:answer
      attachments: []
      function:
        clock: '2026-12-26T11:03:50.592640+00:00'
        zone: UTC
        key_variables: []
      exchanges:
      - api: chat
        latency_s: 74.245
        cost_usd: null
      - api: chat
        latency_s: 52.31
        cost_usd: null
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","messages":[{"role":"system","content":"You run the parts desk of a repair
      shop. A technician asks you for a part.\nAlways call look_up_part first, with the part number from the request.\n\nThen
      choose the action:\n- hand_over if in_stock is at least the quantity asked for.\n- order if in_stock is less
      than the quantity asked for.\n- ask if the part number is unknown.\n"},{"role":"user","content":"Get me one
      ZX-999."}],"max_completion_tokens":200,"temperature":0,"tool_choice":"required","tools":[{"type":"function","function":{"name":"look_up_part","description":"How
      many of a part are in stock.","parameters":{"type":"object","properties":{"number":{"type":"string"}},"required":["number"]}}}]}'
    headers:
      content-type:
      - application/json
  response:
    status:
      code: 200
      message: OK
    headers:
      content-type:
      - application/json; charset=utf-8
    body:
      string: '{"choices":[{"finish_reason":"tool_calls","index":0,"message":{"role":"assistant","content":"\n","tool_calls":[{"type":"function","function":{"name":"look_up_part","arguments":"{\"number\":
        \"ZX-999\"}"},"id":"8oh2hrM78f5AxUo9Suem2YRjrY69ToyP"}]}}],"created":1798283104,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":23,"prompt_tokens":272,"total_tokens":295,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-ILsEaE4EXVTYAqN7EpUMs4F3syG8hSah","timings":{"cache_n":0,"prompt_n":272,"prompt_ms":34620.137,"prompt_per_token_ms":127.27991544117648,"prompt_per_second":7.856699122825539,"predicted_n":23,"predicted_ms":39615.877,"predicted_per_token_ms":1800.7216818181819,"predicted_per_second":0.5553329035224943}}'
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","stream":false,"messages":[{"role":"system","content":"You run the parts desk
      of a repair shop. A technician asks you for a part.\nAlways call look_up_part first, with the part number
      from the request.\n\nThen choose the action:\n- hand_over if in_stock is at least the quantity asked for.\n-
      order if in_stock is less than the quantity asked for.\n- ask if the part number is unknown.\n"},{"role":"user","content":"Get
      me one ZX-999."},{"content":"\n","role":"assistant","tool_calls":[{"id":"8oh2hrM78f5AxUo9Suem2YRjrY69ToyP","function":{"arguments":"{\"number\":
      \"ZX-999\"}","name":"look_up_part"},"type":"function"}]},{"role":"tool","tool_call_id":"8oh2hrM78f5AxUo9Suem2YRjrY69ToyP","content":"{\"error\":
      \"unknown part number\"}"}],"max_completion_tokens":200,"response_format":{"type":"json_schema","json_schema":{"schema":{"properties":{"part":{"title":"Part","type":"string"},"quantity":{"title":"Quantity","type":"integer"},"in_stock":{"title":"In
      Stock","type":"integer"},"action":{"enum":["hand_over","order","ask"],"title":"Action","type":"string"}},"required":["part","quantity","in_stock","action"],"title":"Reply","type":"object","additionalProperties":false},"name":"Reply","strict":true}},"temperature":0}'
    headers:
      content-type:
      - application/json
  response:
    status:
      code: 200
      message: OK
    headers:
      content-type:
      - application/json; charset=utf-8
    body:
      string: '{"choices":[{"finish_reason":"stop","index":0,"message":{"role":"assistant","content":"{\n  \"part\":
        \"ZX-999\",\n  \"quantity\": 1,\n  \"in_stock\": 0,\n  \"action\": \"ask\"\n}"}}],"created":1798283157,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":40,"prompt_tokens":176,"total_tokens":216,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-YVdJjnkrLv8k5iKQI6ggSb6Jz3kBBuFk","timings":{"cache_n":0,"prompt_n":176,"prompt_ms":19741.072,"prompt_per_token_ms":112.16518181818182,"prompt_per_second":8.915422627504727,"predicted_n":40,"predicted_ms":32559.108,"predicted_per_token_ms":834.848923076923,"predicted_per_second":1.197821512800658}}'
