# Text that is hard to pass on, with thinking off.
format: 1
family: [qwen3, nemotron-v3, qwen3.5, qwen3.8, deepseek-v3.1, nemotron-nano-v2, smollm3]
cases:
  - id: strict-schema-off
    why: The first output token is already under the schema.
    enable_thinking: false
    schema:
      type: object
      properties: {city: {enum: [Oslo, Lima]}}
      required: [city]
      additionalProperties: false
    messages:
      - {role: user, content: Name a city.}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: closer-in-answer-off
    why: With thinking off there is nothing to close, so the closer is part of the answer.
    enable_thinking: false
    messages:
      - {role: user, content: Name a city.}
    output: '{"tag": "</think>"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"tag": "</think>"}'

  - id: opener-in-answer-off
    why: With thinking off, an opener inside the answer is part of it.
    enable_thinking: false
    messages:
      - {role: user, content: Name a city.}
    output: '{"tag": "<think>"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"tag": "<think>"}'

  - id: cut-off-in-answer-off
    why: An answer that was cut off is not reasoning.
    enable_thinking: false
    messages:
      - {role: user, content: Name a city.}
    output: '{"city": "Os'
    finish: length
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Os'

  - id: cjk-off
    why: Characters are split across tokens from the first one on.
    enable_thinking: false
    messages:
      - {role: user, content: Name a city.}
    output: "𠮷田 🫎"
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: "𠮷田 🫎"
