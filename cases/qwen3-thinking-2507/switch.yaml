# The thinking switch, on a first turn.
format: 1
family: [qwen3-thinking-2507, deepseek-r1]
cases:
  - id: thinking-on
    why: The template ignores enable_thinking and always opens reasoning.
    enable_thinking: [true, false, absent, null]
    messages:
      - {role: user, content: Name a city.}
    output: "Any city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'
