# Where reasoning ends in the output.
format: 1
family: [qwen3, smollm3]
cases:
  - id: strict-schema
    why: A schema with one key and few values leaves no room for a late or early gate.
    refs: [vllm-project/vllm#34650, vllm-project/vllm#48228]
    enable_thinking: true
    schema:
      type: object
      properties: {city: {enum: [Oslo, Lima]}}
      required: [city]
      additionalProperties: false
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\nAny city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: empty-reasoning
    why: The closer comes at once, with nothing to reason about.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\n\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: long-reasoning
    why: The opener is far behind by the time the closer comes.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\nLet me think about the answer.\nIs it Oslo? Oslo is one. Any city will do.\nIs it Oslo? Oslo is one. Any city will do.\nIs it Oslo? Oslo is one. Any city will do.\nIs it Oslo? Oslo is one. Any city will do.\nIs it Oslo? Oslo is one. Any city will do.\nOslo, then.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: "Let me think about the answer.\nIs it Oslo? Oslo is one. Any city will do.\nIs it Oslo? Oslo is one. Any city will do.\nIs it Oslo? Oslo is one. Any city will do.\nIs it Oslo? Oslo is one. Any city will do.\nIs it Oslo? Oslo is one. Any city will do.\nOslo, then."
      content: '{"city": "Oslo"}'

  - id: no-answer
    why: The model stops right after the closer.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\nAny city will do.\n</think>"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: null

  - id: prose-answer
    why: With no schema set, the answer is plain text.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\nAny city will do.\n</think>\n\nOslo.\n\nIt rains there."
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: "Oslo.\n\nIt rains there."

  - id: json-in-reasoning
    why: A draft of the answer inside reasoning does not end it.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\n{\"city\": \"Lima\"}\nNo, Oslo.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: "{\"city\": \"Lima\"}\nNo, Oslo."
      content: '{"city": "Oslo"}'

  - id: cut-off-in-reasoning
    why: The token limit came before the closer, so there is no answer.
    refs: [vllm-project/vllm#35221, vllm-project/vllm#56850]
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\nLet me think about"
    finish: length
    expect:
      is_reasoning_end: false
      boundary: never
      reasoning: Let me think about
      content: null

  - id: cut-off-after-opener
    why: The token limit came right after the opener.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>"
    finish: length
    expect:
      is_reasoning_end: false
      boundary: never
      reasoning: null
      content: null

  - id: cut-off-in-answer
    why: The token limit came inside the answer, which must arrive as far as it got.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\nAny city will do.\n</think>\n\n{\"city\": \"Os"
    finish: length
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Os'

  - id: stops-without-closer
    why: The model stopped while still reasoning. Some engines hand that text over as the answer.
    level: advisory
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\nAny city will do."
    expect:
      is_reasoning_end: false
      boundary: never
      reasoning: Any city will do.
      content: null

  - id: no-space-around-closer
    why: The closer touches the text on both sides, and may share a token with it.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: '<think>Any city will do.</think>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-skipped
    why: The model may answer at once. An engine that waits for a closer never enforces the schema.
    refs: [vllm-project/vllm#57714]
    level: advisory
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "{"}
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: answer-like-start-of-opener
    why: The model answers at once, and all that it writes could have become the opener.
    level: advisory
    enable_thinking: true
    messages:
      - {role: user, content: "Which sign means less than?"}
    output: "<"
    expect:
      is_reasoning_end: false
      reasoning: null
      content: "<"

  - id: space-before-opener
    why: Whitespace before the opener is not the start of the answer.
    level: advisory
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "\n<think>\nAny city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'
