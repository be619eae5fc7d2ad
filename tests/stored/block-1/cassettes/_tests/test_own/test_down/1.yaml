answer:
  urgent: true
metadata:
  format: 4
  samples:
  - - fingerprint: 075c5da05dcfeef18d4b858ca6663343cbc1a3f762bb2bd0875e5cdd0da9c618
      date: '2026-12-30T05:27:09.067Z'
      settings:
        function: the block
      attachments: []
      function:
        clock: '2026-12-30T05:27:09.067253+00:00'
        zone: Etc/UTC
        key_variables: []
        returned: ''
        placeholders: {}
      exchanges:
      - api: chat
        latency_s: 0.018
        cost_usd: null
        arrived_s: 0.045
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:41845/v1/chat/completions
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
