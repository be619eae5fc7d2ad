metadata:
  format: 2
  samples:
  - - fingerprint: 9f7bec1235482150f05282c69a8733312577a8d668291890afe40c15bdb7c610
      date: '2026-12-26'
      settings:
        function: parts_desk.desk:answer
      attachments: []
      function:
        clock: '2026-12-26T10:58:19.022817+00:00'
        zone: UTC
        key_variables: []
      exchanges:
      - api: chat
        latency_s: 30.766
        cost_usd: null
      - api: chat
        latency_s: 26.612
        cost_usd: null
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","messages":[{"role":"system","content":"You run the parts desk of a repair
      shop. A technician asks you for a part.\nAlways call look_up_part first, with the part number from the request.\n\nThen
      choose the action:\n- hand_over if in_stock is at least the quantity asked for.\n- order if in_stock is less
      than the quantity asked for.\n- ask if the part number is unknown.\n"},{"role":"user","content":"One chain
      please, CH-11S."}],"max_completion_tokens":200,"temperature":0,"tool_choice":"required","tools":[{"type":"function","function":{"name":"look_up_part","description":"How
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
        call the look_up_part function to check the stock of part CH-11S.\n\n","tool_calls":[{"type":"function","function":{"name":"look_up_part","arguments":"{\"number\":
        \"CH-11S\"}"},"id":"uPlgM0yVRqg9eOuNPn3vOhL5gBvRmnnw"}]}}],"created":1798282732,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":43,"prompt_tokens":274,"total_tokens":317,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-qysykj6cIhD97cY7laCYbNCRmTnzwO4b","timings":{"cache_n":0,"prompt_n":274,"prompt_ms":19804.078,"prompt_per_token_ms":72.27765693430658,"prompt_per_second":13.835534277334192,"predicted_n":43,"predicted_ms":10954.628,"predicted_per_token_ms":260.8244761904762,"predicted_per_second":3.833996006071589}}'
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","stream":false,"messages":[{"role":"system","content":"You run the parts desk
      of a repair shop. A technician asks you for a part.\nAlways call look_up_part first, with the part number
      from the request.\n\nThen choose the action:\n- hand_over if in_stock is at least the quantity asked for.\n-
      order if in_stock is less than the quantity asked for.\n- ask if the part number is unknown.\n"},{"role":"user","content":"One
      chain please, CH-11S."},{"content":"\nI''ll call the look_up_part function to check the stock of part CH-11S.\n\n","role":"assistant","tool_calls":[{"id":"uPlgM0yVRqg9eOuNPn3vOhL5gBvRmnnw","function":{"arguments":"{\"number\":
      \"CH-11S\"}","name":"look_up_part"},"type":"function"}]},{"role":"tool","tool_call_id":"uPlgM0yVRqg9eOuNPn3vOhL5gBvRmnnw","content":"{\"in_stock\":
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
        \"CH-11S\", \"quantity\": 0, \"in_stock\": 0, \"action\": \"order\"}"}}],"created":1798282759,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":49,"prompt_tokens":197,"total_tokens":246,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-pGSerJfaif6N8xrQZE0ULB3goEqW7YAY","timings":{"cache_n":0,"prompt_n":197,"prompt_ms":11963.469,"prompt_per_token_ms":60.72826903553299,"prompt_per_second":16.46679570950533,"predicted_n":49,"predicted_ms":14643.895,"predicted_per_token_ms":305.0811458333333,"predicted_per_second":3.277816455253196}}'
