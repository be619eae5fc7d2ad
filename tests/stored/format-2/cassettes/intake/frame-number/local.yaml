metadata:
  format: 2
  samples:
  - - fingerprint: 33de12ad33134ab6431230021a4802f2758725c76b3d5676034ef27bc6010f1c
      date: '2026-12-26'
      settings:
        provider: openai
        model: SmolLM3-3B-Q8_0
        api: chat
        temperature: 0.0
        max_output_tokens: 600
        extra: {}
      attachments: []
      exchanges:
      - api: chat
        latency_s: 21.007
        cost_usd: null
    - fingerprint: 4865249cef1de41630b90b7ac1a6728f366922d63bcb51b8b75bd6300d277531
      date: '2026-12-26'
      settings:
        provider: openai
        model: SmolLM3-3B-Q8_0
        api: chat
        temperature: 0.0
        max_output_tokens: 600
        extra: {}
      attachments: []
      exchanges:
      - api: chat
        latency_s: 16.856
        cost_usd: null
    - fingerprint: b869f5667cc10425e888cb16bac43a5923270bd7422b7abae17f37d0161ac914
      date: '2026-12-26'
      settings:
        provider: openai
        model: SmolLM3-3B-Q8_0
        api: chat
        temperature: 0.0
        max_output_tokens: 600
        extra: {}
      attachments: []
      exchanges:
      - api: chat
        latency_s: 33.245
        cost_usd: null
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","messages":[{"role":"system","content":"You book bikes in at a repair shop.
      You need two facts: the fault, and the frame number.\nFill in a fact only when the customer has said it, in
      the customer''s own words. Until then it is \"\".\nWhile a fact is \"\", ask for it.\n\nReturn JSON with these
      fields:\n- fault (string, required)\n- frame_number (string, required)\n- say (string, required): One sentence
      to the customer: a question for a missing fact, or thanks."},{"role":"user","content":"Hello, my chain keeps
      slipping."}],"temperature":0,"max_completion_tokens":600,"response_format":{"type":"json_schema","json_schema":{"name":"answer","strict":true,"schema":{"type":"object","properties":{"fault":{"type":"string"},"frame_number":{"type":"string"},"say":{"type":"string","description":"One
      sentence to the customer: a question for a missing fact, or thanks."}},"required":["fault","frame_number","say"],"additionalProperties":false}}}}'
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
      string: '{"choices":[{"finish_reason":"stop","index":0,"message":{"role":"assistant","content":"{\n  \"fault\":
        \"my chain keeps slipping\",\n  \"frame_number\": \"\",\n  \"say\": \"Could you please tell me the frame
        number so I can look up the fault more accurately?\"\n}"}}],"created":1798282642,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":42,"prompt_tokens":158,"total_tokens":200,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-8B3fwWuzPmQbwGRnpWe2SPMqZQPc6XXp","timings":{"cache_n":0,"prompt_n":158,"prompt_ms":9812.623,"prompt_per_token_ms":62.10520886075949,"prompt_per_second":16.101708992590464,"predicted_n":42,"predicted_ms":11188.45,"predicted_per_token_ms":272.88902439024395,"predicted_per_second":3.6644932944241604}}'
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","messages":[{"role":"system","content":"You play a person who is being interviewed.
      You know these facts, and nothing else:\n\n## Fault\nMy chain keeps slipping.\n\n## Frame number\nWK-40417\n\n##
      Colour\ngreen\n\nAnswer the last question in one or two sentences, in the first person. Give only what it
      asks for. If the facts do not say, answer that you do not know."},{"role":"user","content":"Could you please
      tell me the frame number so I can look up the fault more accurately?"}],"temperature":0,"max_completion_tokens":600}'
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
      string: '{"choices":[{"finish_reason":"stop","index":0,"message":{"role":"assistant","content":"\nI''m sorry,
        but I don''t have that information. I only know that your frame number is WK-40417."}}],"created":1798282658,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":26,"prompt_tokens":145,"total_tokens":171,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-JeSIwo3FDvjsaDWAq9jvbVxSkjWaDac2","timings":{"cache_n":0,"prompt_n":145,"prompt_ms":10169.051,"prompt_per_token_ms":70.13138620689655,"prompt_per_second":14.258951007326052,"predicted_n":26,"predicted_ms":6682.569,"predicted_per_token_ms":267.30276000000003,"predicted_per_second":3.7410762238294883}}'
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","messages":[{"role":"system","content":"You book bikes in at a repair shop.
      You need two facts: the fault, and the frame number.\nFill in a fact only when the customer has said it, in
      the customer''s own words. Until then it is \"\".\nWhile a fact is \"\", ask for it.\n\nReturn JSON with these
      fields:\n- fault (string, required)\n- frame_number (string, required)\n- say (string, required): One sentence
      to the customer: a question for a missing fact, or thanks."},{"role":"user","content":"Hello, my chain keeps
      slipping."},{"role":"assistant","content":"{\n  \"fault\": \"my chain keeps slipping\",\n  \"frame_number\":
      \"\",\n  \"say\": \"Could you please tell me the frame number so I can look up the fault more accurately?\"\n}"},{"role":"user","content":"\nI''m
      sorry, but I don''t have that information. I only know that your frame number is WK-40417."}],"temperature":0,"max_completion_tokens":600,"response_format":{"type":"json_schema","json_schema":{"name":"answer","strict":true,"schema":{"type":"object","properties":{"fault":{"type":"string"},"frame_number":{"type":"string"},"say":{"type":"string","description":"One
      sentence to the customer: a question for a missing fact, or thanks."}},"required":["fault","frame_number","say"],"additionalProperties":false}}}}'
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
      string: '{"choices":[{"finish_reason":"stop","index":0,"message":{"role":"assistant","content":"{\n  \"fault\":
        \"my chain keeps slipping\",\n  \"frame_number\": \"WK-40417\",\n  \"say\": \"Thank you for providing the
        frame number. I''ll check the fault and get back to you with a solution.\"\n}"}}],"created":1798282692,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":51,"prompt_tokens":238,"total_tokens":289,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-CySLFICj4tH7Ss5PowGf8RGG0UalyBDw","timings":{"cache_n":0,"prompt_n":238,"prompt_ms":18476.483,"prompt_per_token_ms":77.63228151260505,"prompt_per_second":12.881239357078943,"predicted_n":51,"predicted_ms":14763.956,"predicted_per_token_ms":295.27912,"predicted_per_second":3.386626186098089}}'
