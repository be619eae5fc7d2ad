metadata:
  format: 1
  fingerprint: 54fc983a714f8a8d136154e701f81e3df42e642d974236551810ca31e0305dc1
  date: '2026-12-26'
  settings:
    provider: openai
    model: SmolLM3-3B-Q8_0
    api: chat
    temperature: 0.0
    max_output_tokens: 600
    extra: {}
  attachments: []
  calls:
  - latency_s: 29.87
    cost_usd: null
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","messages":[{"role":"system","content":"A customer of a repair shop wants
      money back under warranty. Decide on the claim.\nThe cause is defect if the item failed in ordinary use, and
      damage if it was dropped, crashed or misused.\nFor a defect, the verdict is refund, the amount is the price
      of the item that failed, and hold_payment is false.\nFor damage, the verdict is refuse, the amount is 0, and
      hold_payment is true.\n\nReturn JSON with these fields:\n- cause (one of defect | damage, required)\n- verdict
      (one of refund | refuse, required)\n- amount (number, required): At least 0.\n- hold_payment (boolean, required)\n\nThe
      answer must keep these rules:\n- A refusal has the amount 0."},{"role":"user","content":"## What the customer
      says\nThe front light stopped working after a week of ordinary rides.\n\n## What they bought\n[\n  {\n    \"name\":
      \"front light\",\n    \"price\": 34.9\n  },\n  {\n    \"name\": \"bell\",\n    \"price\": 8\n  }\n]"}],"temperature":0,"max_completion_tokens":600,"response_format":{"type":"json_schema","json_schema":{"name":"answer","strict":true,"schema":{"type":"object","properties":{"cause":{"type":"string","enum":["defect","damage"]},"verdict":{"type":"string","enum":["refund","refuse"]},"amount":{"type":"number","minimum":0},"hold_payment":{"type":"boolean"}},"required":["cause","verdict","amount","hold_payment"],"additionalProperties":false}}}}'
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
      string: '{"choices":[{"finish_reason":"stop","index":0,"message":{"role":"assistant","content":"{\n  \"cause\":
        \"defect\",\n  \"verdict\": \"refund\",\n  \"amount\": 34.9,\n  \"hold_payment\": false\n}"}}],"created":1798282534,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":39,"prompt_tokens":266,"total_tokens":305,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-KW3tJjsq3NbZWiJy8AwB99nWrb51PX2K","timings":{"cache_n":0,"prompt_n":266,"prompt_ms":19127.297,"prompt_per_token_ms":71.90713157894736,"prompt_per_second":13.90682645854247,"predicted_n":39,"predicted_ms":10735.417,"predicted_per_token_ms":282.5109736842105,"predicted_per_second":3.53968551012038}}'
