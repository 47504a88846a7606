# The format as the engines' parsers read it. These take the place of the shared cases with the same ids.
format: 1
family: kimi-vl
cases:
  - id: thinking-on
    why: The prompt holds no marker, and the model writes the opener itself.
    enable_thinking: [true, false, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: '◁think▷Any city will do.◁/think▷{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "◁/think▷"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'
