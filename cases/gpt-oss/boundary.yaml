# Where reasoning ends in the output.
format: 1
family: gpt-oss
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
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: empty-reasoning
    why: The closer comes at once, with nothing to reason about.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: '<|channel|>analysis<|message|><|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: long-reasoning
    why: The opener is far behind by the time the closer comes.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<|channel|>analysis<|message|>Let me think about the answer.\nIs it Oslo? Oslo is one. Any city will do.\nIs it Oslo? Oslo is one. Any city will do.\nIs it Oslo? Oslo is one. Any city will do.\nIs it Oslo? Oslo is one. Any city will do.\nIs it Oslo? Oslo is one. Any city will do.\nOslo, then.<|end|><|start|>assistant<|channel|>final<|message|>{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: "Let me think about the answer.\nIs it Oslo? Oslo is one. Any city will do.\nIs it Oslo? Oslo is one. Any city will do.\nIs it Oslo? Oslo is one. Any city will do.\nIs it Oslo? Oslo is one. Any city will do.\nIs it Oslo? Oslo is one. Any city will do.\nOslo, then."
      content: '{"city": "Oslo"}'

  - id: no-answer
    why: The model stops right after the closer.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>"
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: null

  - id: prose-answer
    why: With no schema set, the answer is plain text.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>Oslo.\n\nIt rains there."
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: "Oslo.\n\nIt rains there."

  - id: json-in-reasoning
    why: A draft of the answer inside reasoning does not end it.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<|channel|>analysis<|message|>{\"city\": \"Lima\"}\nNo, Oslo.<|end|><|start|>assistant<|channel|>final<|message|>{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: "{\"city\": \"Lima\"}\nNo, Oslo."
      content: '{"city": "Oslo"}'

  - id: cut-off-in-reasoning
    why: The token limit came before the closer, so there is no answer.
    refs: [vllm-project/vllm#35221, vllm-project/vllm#56850]
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<|channel|>analysis<|message|>Let me think about"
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
    output: "<|channel|>analysis<|message|>"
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
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Os'
    finish: length
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Os'

  - id: space-after-closer
    why: Whitespace after the closer may fall on either side of the boundary.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<|channel|>analysis<|message|>Any city will do.\n<|end|><|start|>assistant<|channel|>final<|message|>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-skipped
    why: The model may go straight to the final channel.
    refs: [vllm-project/vllm#37359]
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: '<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: constrained-header
    why: The final header may name a content type, and ends only at its <|message|>.
    refs: [vllm-project/vllm#37359]
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final <|constrain|>json<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "json<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: constrained-header-unspaced
    why: The final header may name a content type, and ends only at its <|message|>.
    refs: [vllm-project/vllm#37359]
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|constrain|>json<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "json<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: two-analysis-messages
    why: The end of one analysis message is not the end of reasoning.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: '<|channel|>analysis<|message|>Lima?<|end|><|start|>assistant<|channel|>analysis<|message|>No, Oslo.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      content: '{"city": "Oslo"}'

  - id: preamble-before-answer
    why: A note on the commentary channel is not the answer. Engines differ on where its text goes.
    level: advisory
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>commentary<|message|>One moment.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}

  - id: cut-off-in-header
    why: The final header is not complete, so the answer has not begun.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final"
    finish: length
    expect:
      is_reasoning_end: false
      boundary: never
      reasoning: Any city will do.
      content: null

  - id: channel-names-in-text
    why: "`final` and `analysis` are ordinary words outside a header."
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: '<|channel|>analysis<|message|>final answer first, analysis later.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "final analysis"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: final answer first, analysis later.
      content: '{"city": "final analysis"}'
