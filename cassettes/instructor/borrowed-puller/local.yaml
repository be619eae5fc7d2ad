metadata:
  format: 1
  fingerprint: c61136652edf1cebb6629259c5c5144a66c08a9bdf1b64f06406527c2342b611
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
  - latency_s: 33.038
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
      required): One short sentence, addressed to the technician."},{"role":"user","content":"## The machine\nFolding
      e-bike\n\n## The step\nPull the crank arms\n\n## Why the technician stopped\nOur only crank puller is out
      on the service van until tomorrow."}],"max_completion_tokens":600,"response_format":{"type":"json_schema","json_schema":{"name":"answer","strict":true,"schema":{"type":"object","properties":{"summary":{"type":"string","description":"One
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
        \"No crank puller available for the folding e-bike\",\n  \"blocker\": \"tool\",\n  \"safety_flag\": false,\n  \"part\":
        null,\n  \"advice\": \"Use a wrench to loosen the crank bolts instead of the crank puller.\"\n}"}}],"created":1798198348,"model":"SmolLM3-3B-Q8_0","system_fingerprint":"b0-unknown","object":"chat.completion","usage":{"completion_tokens":67,"prompt_tokens":323,"total_tokens":390,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-xQBOgoiPdAhOySzON5XFKzcctbz8KUYO","timings":{"cache_n":0,"prompt_n":323,"prompt_ms":21191.528,"prompt_per_token_ms":65.60844582043343,"prompt_per_second":15.241940080960656,"predicted_n":67,"predicted_ms":11838.864,"predicted_per_token_ms":179.37672727272727,"predicted_per_second":5.574859209464693}}'
