# The thinking switch, on a first turn.
format: 1
family: gemma4
cases:
  - id: thinking-on
    why: The prompt holds no marker, yet the model will reason first.
    refs: [vllm-project/vllm#39130]
    enable_thinking: [true]
    messages:
      - {role: user, content: Name a city.}
    output: "<|channel>thought\nAny city will do.<channel|>{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "<channel|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-off
    why: The prompt holds no marker, and the model will never write one.
    refs: [vllm-project/vllm#39130, vllm-project/vllm#52430]
    enable_thinking: [false, absent, null]
    messages:
      - {role: user, content: Name a city.}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'
