answer:
  urgent: true
metadata:
  format: 4
  samples:
  - - fingerprint: 5c83d4b203d4357eeabb12351629e038900fa19b15d7256382babcc89b772489
      date: '2026-12-29T21:35:53.819Z'
      settings:
        function: app:triage
      attachments: []
      function:
        clock: '2026-12-29T21:35:53.272448+00:00'
        zone: UTC
        key_variables: []
      exchanges:
      - api: null
        latency_s: 0.002
        cost_usd: null
        base64: true
      - api: chat
        latency_s: 0.002
        cost_usd: null
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:35127/photo
    body: '{}'
    headers: {}
  response:
    status:
      code: 200
      message: OK
    headers:
      content-type:
      - image/png
    body:
      string: !!binary |
        iVBORw0KGgogbWFkZSB1cA==
- request:
    method: POST
    uri: http://127.0.0.1:35127/v1/chat/completions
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
          },
          {
            "role": "user",
            "content": "89504e470d0a1a0a206d616465207570"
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
