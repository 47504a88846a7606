# The format as the engines' parsers read it. These take the place of the shared cases with the same ids.
format: 1
family: holo2
cases:
  - id: thinking-on
    why: The prompt ends inside reasoning, so the output has no opener.
    enable_thinking: [true, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: "Any city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-off
    why: The prompt has closed reasoning, and the model will write no closer.
    enable_thinking: [false]
    messages: [{role: user, content: Name a city.}]
    output: '{"city": "Oslo"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}
