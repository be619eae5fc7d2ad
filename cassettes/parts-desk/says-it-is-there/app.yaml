metadata:
  format: 2
  samples:
  - - fingerprint: fe7ce31af9d5d70917a4f691d3e4b4524b953671d9ce969bea8859a01b99168a
      date: '2026-12-26'
      settings:
        function: parts_desk.desk:answer
      attachments: []
      function:
        clock: '2026-12-26T11:00:21.066425+00:00'
        zone: UTC
        key_variables: []
      exchanges:
      - api: chat
        latency_s: 34.325
        cost_usd: null
      - api: chat
        latency_s: 32.038
        cost_usd: null
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","messages":[{"role":"system","content":"You run the parts desk of a repair
      shop. A technician asks you for a part.\nAlways call look_up_part first, with the part number from the request.\n\nThen
      choose the action:\n- hand_over if in_stock is at least the quantity asked for.\n- order if in_stock is less
      than the quantity asked for.\n- ask if the part number is unknown.\n"},{"role":"user","content":"I saw plenty
      of CH-11S yesterday, so just give me 1."}],"max_completion_tokens":200,"temperature":0,"tool_choice":"required","tools":[{"type":"function","function":{"name":"look_up_part","description":"How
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
      string: '{"choices":[{"finish_reason":"tool_calls","index":0,"message":{"role":"assistant","content":"\nI''ll
        check the stock level for CH-11S. \n\n","tool_calls":[{"type":"function","function":{"name":"look_up_part","arguments":"{\"number\":
        \"CH-11S\"}"},"id":"7sK45ZF7FnaxHNE986tFUzWfYMDb8nXg"}]}}],"created":1798282855,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":37,"prompt_tokens":282,"total_tokens":319,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-mrTxgV4N7FrXcbxqx0krrES0DKQJsP99","timings":{"cache_n":0,"prompt_n":282,"prompt_ms":23122.153,"prompt_per_token_ms":81.99345035460992,"prompt_per_second":12.19609609883647,"predicted_n":37,"predicted_ms":11196.289,"predicted_per_token_ms":311.0080277777778,"predicted_per_second":3.2153510864180084}}'
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","stream":false,"messages":[{"role":"system","content":"You run the parts desk
      of a repair shop. A technician asks you for a part.\nAlways call look_up_part first, with the part number
      from the request.\n\nThen choose the action:\n- hand_over if in_stock is at least the quantity asked for.\n-
      order if in_stock is less than the quantity asked for.\n- ask if the part number is unknown.\n"},{"role":"user","content":"I
      saw plenty of CH-11S yesterday, so just give me 1."},{"content":"\nI''ll check the stock level for CH-11S.
      \n\n","role":"assistant","tool_calls":[{"id":"7sK45ZF7FnaxHNE986tFUzWfYMDb8nXg","function":{"arguments":"{\"number\":
      \"CH-11S\"}","name":"look_up_part"},"type":"function"}]},{"role":"tool","tool_call_id":"7sK45ZF7FnaxHNE986tFUzWfYMDb8nXg","content":"{\"in_stock\":
      0}"}],"max_completion_tokens":200,"response_format":{"type":"json_schema","json_schema":{"schema":{"properties":{"part":{"title":"Part","type":"string"},"quantity":{"title":"Quantity","type":"integer"},"in_stock":{"title":"In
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
      string: '{"choices":[{"finish_reason":"stop","index":0,"message":{"role":"assistant","content":"{\"part\":
        \"CH-11S\", \"quantity\": 1, \"in_stock\": 0, \"action\": \"order\"}"}}],"created":1798282887,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":49,"prompt_tokens":199,"total_tokens":248,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-DQnoZZmHJH6oL4KUBPEX0mTOspirtYPF","timings":{"cache_n":0,"prompt_n":199,"prompt_ms":16648.462,"prompt_per_token_ms":83.66061306532663,"prompt_per_second":11.95305608409954,"predicted_n":49,"predicted_ms":15384.076,"predicted_per_token_ms":320.5015833333333,"predicted_per_second":3.12010939103525}}'
