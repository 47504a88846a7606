# The thinking switch, on a first turn.
format: 1
family: smollm3
cases:
  - id: thinking-on
    why: The prompt holds no marker, yet the model will reason first.
    refs: [vllm-project/vllm#39130]
    enable_thinking: [true, absent]
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\nAny city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-off
    why: The prompt has closed reasoning, and the model will write no closer.
    refs: [vllm-project/vllm#52430]
    enable_thinking: [false, null]
    messages:
      - {role: user, content: Name a city.}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'
