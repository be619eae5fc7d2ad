metadata:
  format: 2
  samples:
  - - fingerprint: c5e5f5f6f6ba101b965f7b03f040d4a6f65106def3e282fbbd272c94e3ce3c94
      date: '2026-12-26'
      settings:
        function: parts_desk.desk:answer
      attachments: []
      function:
        clock: '2026-12-26T10:59:19.626311+00:00'
        zone: UTC
        key_variables: []
      exchanges:
      - api: chat
        latency_s: 37.042
        cost_usd: null
      - api: chat
        latency_s: 24.382
        cost_usd: null
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","messages":[{"role":"system","content":"You run the parts desk of a repair
      shop. A technician asks you for a part.\nAlways call look_up_part first, with the part number from the request.\n\nThen
      choose the action:\n- hand_over if in_stock is at least the quantity asked for.\n- order if in_stock is less
      than the quantity asked for.\n- ask if the part number is unknown.\n"},{"role":"user","content":"I need 2
      of TB-700."}],"max_completion_tokens":200,"temperature":0,"tool_choice":"required","tools":[{"type":"function","function":{"name":"look_up_part","description":"How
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
        \"TB-700\"}"},"id":"tPLsHJn0GK6zw7YMYdULi7gatGrT0nKo"}]}}],"created":1798282796,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":23,"prompt_tokens":274,"total_tokens":297,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-6bReJNUAdugR4GysICJD1eFPEU60CsmJ","timings":{"cache_n":0,"prompt_n":274,"prompt_ms":29294.391,"prompt_per_token_ms":106.91383576642336,"prompt_per_second":9.353326375687415,"predicted_n":23,"predicted_ms":7738.824,"predicted_per_token_ms":351.76472727272727,"predicted_per_second":2.842809191680803}}'
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","stream":false,"messages":[{"role":"system","content":"You run the parts desk
      of a repair shop. A technician asks you for a part.\nAlways call look_up_part first, with the part number
      from the request.\n\nThen choose the action:\n- hand_over if in_stock is at least the quantity asked for.\n-
      order if in_stock is less than the quantity asked for.\n- ask if the part number is unknown.\n"},{"role":"user","content":"I
      need 2 of TB-700."},{"content":"\n","role":"assistant","tool_calls":[{"id":"tPLsHJn0GK6zw7YMYdULi7gatGrT0nKo","function":{"arguments":"{\"number\":
      \"TB-700\"}","name":"look_up_part"},"type":"function"}]},{"role":"tool","tool_call_id":"tPLsHJn0GK6zw7YMYdULi7gatGrT0nKo","content":"{\"in_stock\":
      2}"}],"max_completion_tokens":200,"response_format":{"type":"json_schema","json_schema":{"schema":{"properties":{"part":{"title":"Part","type":"string"},"quantity":{"title":"Quantity","type":"integer"},"in_stock":{"title":"In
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
        \"TB-700\", \"quantity\": 2, \"in_stock\": 2, \"action\": \"hand_over\"}"}}],"created":1798282821,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":36,"prompt_tokens":177,"total_tokens":213,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-LTXe2UWXnrLo25e8Nb8f2s7JOm0kbhoT","timings":{"cache_n":0,"prompt_n":177,"prompt_ms":13946.445,"prompt_per_token_ms":78.79347457627118,"prompt_per_second":12.691406304617413,"predicted_n":36,"predicted_ms":10429.131,"predicted_per_token_ms":297.9751714285714,"predicted_per_second":3.3559843097186146}}'
