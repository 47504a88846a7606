# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: granite-3.3
cases:
  - id: thinking-on
    why: The prompt holds no marker, yet the model will reason first.
    enable_thinking: [true]
    messages: [{role: user, content: Name a city.}]
    output: '<think>Any city will do.</think><response>{"city": "Oslo"}</response>'
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-off
    why: The prompt holds no marker, and the model will never write one.
    enable_thinking: [false, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: '{"city": "Oslo"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}
