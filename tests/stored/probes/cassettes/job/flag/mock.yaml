metadata:
  format: 1
  fingerprint: 683e74860874e82bffa1f03429c5d35fb35d5a1a28f2848d0d1be716600573e3
  date: '2026-12-29'
  settings:
    provider: openai
    model: mock
    api: chat
    temperature: null
    max_output_tokens: null
    extra: {}
  attachments: []
  calls:
  - latency_s: 0.003
    cost_usd: null
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:45869/v1/chat/completions
    body: '{"model":"mock","messages":[{"role":"system","content":"Decide what happens to a stalled job.\n\nReturn
      JSON with these fields:\n- status (one of deferred | waived | impossible, required): What becomes of the step.\n-
      action (one of chase | reorder | escalate | revise, required)\n- rationale (string, required)\n- chase_after
      (string, null when it does not apply): Required when action is chase.\n- hold_machine (boolean, required)"},{"role":"user","content":"##
      Safety flag\ntrue\n\n## note\nThe stand wobbles."}],"response_format":{"type":"json_schema","json_schema":{"name":"answer","strict":true,"schema":{"type":"object","properties":{"status":{"type":"string","enum":["deferred","waived","impossible"],"description":"What
      becomes of the step."},"action":{"type":"string","enum":["chase","reorder","escalate","revise"]},"rationale":{"type":"string"},"chase_after":{"type":["string","null"],"format":"date-time"},"hold_machine":{"type":"boolean"}},"required":["status","action","rationale","chase_after","hold_machine"],"additionalProperties":false}}}}'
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
      string: '{"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "mock-2026-01", "choices":
        [{"index": 0, "message": {"role": "assistant", "content": "{\"status\": \"deferred\", \"action\": \"escalate\",
        \"rationale\": \"It wobbles.\", \"chase_after\": null, \"hold_machine\": true}"}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}}'
