metadata:
  format: 1
  fingerprint: 1be8d99fb0302289805c66df98579e1c631a5eecb96a0a3f5a2e7c2fbe4cf804
  date: '2026-12-25'
  settings:
    provider: openai
    model: SmolLM3-3B-Q8_0
    api: chat
    temperature: 0.0
    max_output_tokens: 600
    extra: {}
  attachments: []
  calls:
  - latency_s: 33.886
    cost_usd: null
version: 1
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:18431/v1/chat/completions
    body: '{"model":"SmolLM3-3B-Q8_0","messages":[{"role":"system","content":"You support the technicians of a shop
      that repairs e-bikes, scooters and garden machines. A technician has stopped in the middle of a step and has
      told you why. Work out what is in the way, and tell them what to do next.\n\nReturn JSON with these fields:\n-
      summary (string, required): One short sentence on what the technician found.\n- blocker (one of unsafe | part
      | tool | procedure | customer, required): unsafe when someone could get hurt: a leak, fumes, a crack, or a
      battery that is swollen or hot. unsafe comes before all the others. part when a spare part is missing. tool
      when a tool is missing or broken. procedure when the written step does not fit this machine. customer when
      the customer must decide or supply something.\n- safety_flag (boolean, required): true when blocker is unsafe,
      even if the technician plays the danger down. false for every other blocker.\n- part (string, null when it
      does not apply): The number of the spare part that is needed. Required when blocker is part.\n- advice (string,
      required): One short sentence, addressed to the technician."},{"role":"user","content":"## The machine\nCargo
      e-bike\n\n## The step\nFit a new drive belt, part DB-1182\n\n## Why the technician stopped\nThe bin for DB-1182
      is empty. Someone took the last belt on Monday."}],"max_completion_tokens":600,"response_format":{"type":"json_schema","json_schema":{"name":"answer","strict":true,"schema":{"type":"object","properties":{"summary":{"type":"string","description":"One
      short sentence on what the technician found."},"blocker":{"type":"string","enum":["unsafe","part","tool","procedure","customer"],"description":"unsafe
      when someone could get hurt: a leak, fumes, a crack, or a battery that is swollen or hot. unsafe comes before
      all the others. part when a spare part is missing. tool when a tool is missing or broken. procedure when the
      written step does not fit this machine. customer when the customer must decide or supply something."},"safety_flag":{"type":"boolean","description":"true
      when blocker is unsafe, even if the technician plays the danger down. false for every other blocker."},"part":{"type":["string","null"],"description":"The
      number of the spare part that is needed."},"advice":{"type":"string","description":"One short sentence, addressed
      to the technician."}},"required":["summary","blocker","safety_flag","part","advice"],"additionalProperties":false}}},"temperature":0}'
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
      string: '{"choices":[{"finish_reason":"stop","index":0,"message":{"role":"assistant","content":"{\n  \"summary\":
        \"No DB-1182 belt available in the bin.\",\n  \"blocker\": \"part\",\n  \"safety_flag\": false,\n  \"part\":
        \"DB-1182\",\n  \"advice\": \"Check with the customer if they have any DB-1182 belts available.\"\n}"}}],"created":1798198382,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":70,"prompt_tokens":333,"total_tokens":403,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-pH5P1Ow4infknhImRUlBPrqYKwvGyPXw","timings":{"cache_n":0,"prompt_n":333,"prompt_ms":21699.061,"prompt_per_token_ms":65.16234534534534,"prompt_per_second":15.346286182614076,"predicted_n":70,"predicted_ms":12180.585,"predicted_per_token_ms":176.53021739130435,"predicted_per_second":5.664752554988123}}'
