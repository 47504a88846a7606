# The thinking switch, on a first turn.
format: 1
family: ministral-3
cases:
  - id: thinking-on
    why: The model may reason whatever a client sends for enable_thinking, since the template ignores it.
    enable_thinking: [true, false, absent, null]
    messages:
      - {role: user, content: Name a city.}
    output: '[THINK]Any city will do.[/THINK]{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "[/THINK]"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'
