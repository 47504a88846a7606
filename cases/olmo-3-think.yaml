# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: olmo-3-think
cases:
  - id: thinking-on
    why: The prompt opens reasoning whatever a client sends for enable_thinking, since the template ignores it.
    enable_thinking: [true, false, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: "Any city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'
