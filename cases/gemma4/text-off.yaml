# Text that is hard to pass on, with thinking off.
format: 1
family: [gemma4, gemma4-31b]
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
    output: ['{"tag": "', {plain: "<channel|>"}, '"}']
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"tag": "<channel|>"}'

  - id: opener-in-answer-off
    why: With thinking off, an opener inside the answer is part of it.
    enable_thinking: false
    messages:
      - {role: user, content: Name a city.}
    output: ['{"tag": "', {plain: "<|channel>"}, '"}']
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"tag": "<|channel>"}'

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
