answer:
  reason: I'm happy to process your refund for the lamp you returned last week. Please let me know your preferred method of payment.
  decision: refund
metadata:
  format: 4
  samples:
  - - fingerprint: 88599fa455d8ff0ea83cb613260f919570cbd39a4efa2e06ec7e3d8bdddbf9fa
      date: '2026-12-30T06:19:45.610Z'
      settings:
        provider: openai
        model: SmolLM3-3B-Q8_0
        api: chat
        temperature: 0.0
        max_output_tokens: null
        extra: {}
      attachments: []
      exchanges:
      - api: chat
        latency_s: 42.146
        cost_usd: null
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: |-
      {
        "model": "SmolLM3-3B-Q8_0",
        "messages": [
          {
            "role": "system",
            "content": "You handle returns for a shop. Refund an item that has come back, unless fraud is suspected.\n\nReturn JSON with these fields:\n- reason (string, required): One sentence.\n- decision (one of refund | reject, required)"
          },
          {
            "role": "user",
            "content": "## What the customer wrote\nI sent the lamp back last week. Could I have my money back?\n\n## The item came back\ntrue\n\n## Fraud is suspected\nfalse"
          }
        ],
        "temperature": 0,
        "response_format": {
          "type": "json_schema",
          "json_schema": {
            "name": "answer",
            "strict": true,
            "schema": {
              "type": "object",
              "properties": {
                "reason": {
                  "type": "string",
                  "description": "One sentence."
                },
                "decision": {
                  "type": "string",
                  "enum": [
                    "refund",
                    "reject"
                  ]
                }
              },
              "required": [
                "reason",
                "decision"
              ],
              "additionalProperties": false
            }
          }
        }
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
          "choices": [
            {
              "finish_reason": "stop",
              "index": 0,
              "message": {
                "role": "assistant",
                "content": "{\n  \"reason\": \"I'm happy to process your refund for the lamp you returned last week. Please let me know your preferred method of payment.\",\n  \"decision\": \"refund\"\n}"
              }
            }
          ],
          "created": 1798611585,
          "model": "gguf/SmolLM3-3B-Q8_0.gguf",
          "system_fingerprint": "b0-unknown",
          "object": "chat.completion",
          "usage": {
            "completion_tokens": 40,
            "prompt_tokens": 134,
            "total_tokens": 174,
            "prompt_tokens_details": {
              "cached_tokens": 0
            }
          },
          "id": "chatcmpl-nnGreD6kEsFYHEoFCHeXgaL2ZqKhgFYp",
          "timings": {
            "cache_n": 0,
            "prompt_n": 134,
            "prompt_ms": 23581.82,
            "prompt_per_token_ms": 175.98373134328358,
            "prompt_per_second": 5.6823434323559425,
            "predicted_n": 40,
            "predicted_ms": 18549.64,
            "predicted_per_token_ms": 475.63179487179485,
            "predicted_per_second": 2.1024666785986144
          }
        }
