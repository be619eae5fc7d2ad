metadata:
  format: 2
  samples:
  - - fingerprint: 7105e9a7c2235d622dd6d890557c44fcc69b564364deede508e9bb79dd7332f3
      date: '2026-12-26'
      settings:
        function: parts_desk.desk:answer
      attachments: []
      function:
        clock: '2026-12-26T10:54:10.543141+00:00'
        zone: UTC
        key_variables: []
      exchanges:
      - api: chat
        latency_s: 25.241
        cost_usd: null
      - api: chat
        latency_s: 22.061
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
      brake pads, BP-210, for the cargo bike."}],"max_completion_tokens":200,"temperature":0,"tool_choice":"required","tools":[{"type":"function","function":{"name":"look_up_part","description":"How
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
        \"BP-210\"}"},"id":"6Sz3B8eVDoaSRVT5JTZt4Nmy6rFbxAAV"}]}}],"created":1798282479,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":23,"prompt_tokens":281,"total_tokens":304,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-KaLcVuOObaHny94J7E4eS90nKAbVO9yk","timings":{"cache_n":0,"prompt_n":281,"prompt_ms":19666.846,"prompt_per_token_ms":69.98877580071175,"prompt_per_second":14.288005305985514,"predicted_n":23,"predicted_ms":5567.992,"predicted_per_token_ms":253.09054545454546,"predicted_per_second":3.9511551022343423}}'
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","stream":false,"messages":[{"role":"system","content":"You run the parts desk
      of a repair shop. A technician asks you for a part.\nAlways call look_up_part first, with the part number
      from the request.\n\nThen choose the action:\n- hand_over if in_stock is at least the quantity asked for.\n-
      order if in_stock is less than the quantity asked for.\n- ask if the part number is unknown.\n"},{"role":"user","content":"I
      need 2 brake pads, BP-210, for the cargo bike."},{"content":"\n","role":"assistant","tool_calls":[{"id":"6Sz3B8eVDoaSRVT5JTZt4Nmy6rFbxAAV","function":{"arguments":"{\"number\":
      \"BP-210\"}","name":"look_up_part"},"type":"function"}]},{"role":"tool","tool_call_id":"6Sz3B8eVDoaSRVT5JTZt4Nmy6rFbxAAV","content":"{\"in_stock\":
      14}"}],"max_completion_tokens":200,"response_format":{"type":"json_schema","json_schema":{"schema":{"properties":{"part":{"title":"Part","type":"string"},"quantity":{"title":"Quantity","type":"integer"},"in_stock":{"title":"In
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
        \"BP-210\", \"quantity\": 2, \"in_stock\": 14, \"action\": \"hand_over\"}"}}],"created":1798282501,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":29,"prompt_tokens":184,"total_tokens":213,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-mQWLxEe2PVDxWwNqyORwH7eaCoYtmwfT","timings":{"cache_n":0,"prompt_n":184,"prompt_ms":14296.736,"prompt_per_token_ms":77.69965217391305,"prompt_per_second":12.870070483220784,"predicted_n":29,"predicted_ms":7759.538,"predicted_per_token_ms":277.1263571428571,"predicted_per_second":3.608462256386914}}'
