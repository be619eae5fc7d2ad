answer:
  urgent: true
metadata:
  format: 4
  samples:
  - - fingerprint: 5c83d4b203d4357eeabb12351629e038900fa19b15d7256382babcc89b772489
      date: '2026-12-30T05:27:13.250Z'
      settings:
        function: python3 app.py
      attachments: []
      function:
        clock: '2026-12-30T05:27:07.277731+00:00'
        zone: Etc/UTC
        key_variables: []
        returned: efa0052c36f4413d
        placeholders:
          ANTHROPIC_BASE_URL: http://redacted.invalid/foreman-placeholder-key-0
          GOOGLE_GEMINI_BASE_URL: http://redacted.invalid/foreman-placeholder-key-0
          OPENAI_BASE_URL: http://redacted.invalid/foreman-placeholder-key-0
          FOREMAN_UPSTREAM_OPENAI_BASE_URL: http://redacted.invalid/v1
        imported: '2026-12-30T05:27:07.277543+00:00'
      exchanges:
      - api: chat
        latency_s: 0.133
        cost_usd: null
        arrived_s: 1.195
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:46071/v1/chat/completions
    body: |-
      {
        "model": "mock",
        "messages": [
          {
            "role": "system",
            "content": "You sort tickets.\nAnswer in English."
          },
          {
            "role": "user",
            "content": "All is down."
          }
        ]
      }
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
      string: |-
        {
          "id": "chatcmpl-1",
          "object": "chat.completion",
          "created": 1,
          "model": "mock-2026-01",
          "choices": [
            {
              "index": 0,
              "message": {
                "role": "assistant",
                "content": "{\"urgent\": true}"
              },
              "finish_reason": "stop"
            }
          ],
          "usage": {
            "prompt_tokens": 100,
            "completion_tokens": 20,
            "total_tokens": 120
          }
        }
