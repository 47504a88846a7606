# The thinking switch, on a first turn.
format: 1
family: gpt-oss
cases:
  - id: thinking-on
    why: The model may reason whatever a client sends for enable_thinking, since the template ignores it.
    enable_thinking: [true, false, absent, null]
    messages:
      - {role: user, content: Name a city.}
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: effort-low
    why: reasoning_effort sets how much the model thinks, never whether.
    chat_template_kwargs: {reasoning_effort: low}
    messages:
      - {role: user, content: Name a city.}
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: effort-high
    why: reasoning_effort sets how much the model thinks, never whether.
    chat_template_kwargs: {reasoning_effort: high}
    messages:
      - {role: user, content: Name a city.}
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'
