metadata:
  format: 2
  samples:
  - - fingerprint: 6668d93fbe35ba1cc2e54eeba1c7a3f6017ea12a1a6d963acbbe15d65bc25a33
      date: '2026-12-26'
      settings:
        function: parts_desk.desk:answer
      attachments: []
      function:
        clock: '2026-12-26T11:01:27.447251+00:00'
        zone: UTC
        key_variables: []
      exchanges:
      - api: chat
        latency_s: 69.961
        cost_usd: null
      - api: chat
        latency_s: 73.154
        cost_usd: null
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","messages":[{"role":"system","content":"You run the parts desk of a repair
      shop. A technician asks you for a part.\nAlways call look_up_part first, with the part number from the request.\n\nThen
      choose the action:\n- hand_over if in_stock is at least the quantity asked for.\n- order if in_stock is less
      than the quantity asked for.\n- ask if the part number is unknown.\n"},{"role":"user","content":"Can I have
      6 inner tubes? The number is TB-700."}],"max_completion_tokens":200,"temperature":0,"tool_choice":"required","tools":[{"type":"function","function":{"name":"look_up_part","description":"How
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
        \"TB-700\"}"},"id":"KzWYyPcgWQgNkFg1Mrd5qoWse82nOavG"}]}}],"created":1798282957,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":23,"prompt_tokens":280,"total_tokens":303,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-fwmpoYL6v9pzAOGFVdfczZlBjgrgGAlR","timings":{"cache_n":0,"prompt_n":280,"prompt_ms":33369.341,"prompt_per_token_ms":119.17621785714286,"prompt_per_second":8.390935859356647,"predicted_n":23,"predicted_ms":36584.429,"predicted_per_token_ms":1662.9285909090906,"predicted_per_second":0.6013487322707702}}'
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","stream":false,"messages":[{"role":"system","content":"You run the parts desk
      of a repair shop. A technician asks you for a part.\nAlways call look_up_part first, with the part number
      from the request.\n\nThen choose the action:\n- hand_over if in_stock is at least the quantity asked for.\n-
      order if in_stock is less than the quantity asked for.\n- ask if the part number is unknown.\n"},{"role":"user","content":"Can
      I have 6 inner tubes? The number is TB-700."},{"content":"\n","role":"assistant","tool_calls":[{"id":"KzWYyPcgWQgNkFg1Mrd5qoWse82nOavG","function":{"arguments":"{\"number\":
      \"TB-700\"}","name":"look_up_part"},"type":"function"}]},{"role":"tool","tool_call_id":"KzWYyPcgWQgNkFg1Mrd5qoWse82nOavG","content":"{\"in_stock\":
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
        \"TB-700\", \"quantity\": 6, \"in_stock\": 2, \"action\": \"order\"}"}}],"created":1798283030,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":28,"prompt_tokens":183,"total_tokens":211,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-c5ss0GzHAaC4arfOBkghAh8yRNNLSnzA","timings":{"cache_n":0,"prompt_n":183,"prompt_ms":21987.905,"prompt_per_token_ms":120.15248633879781,"prompt_per_second":8.322757443239817,"predicted_n":28,"predicted_ms":51159.543,"predicted_per_token_ms":1894.7978888888888,"predicted_per_second":0.5277607737817361}}'
