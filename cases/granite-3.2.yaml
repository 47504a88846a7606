# The format as the engines' parsers read it. These take the place of the shared cases with the same ids.
format: 1
family: granite-3.2
cases:
  - id: thinking-on
    why: The prompt holds no marker, and the model writes the opener itself.
    enable_thinking: [true]
    messages: [{role: user, content: Name a city.}]
    output: 'Here is my thought process: Any city will do. Here is my response: {"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "Here is my response:"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-off
    why: The prompt holds no marker, and the model will never write one.
    enable_thinking: [false, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: '{"city": "Oslo"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}

  - id: contracted-markers
    why: The parser's authors saw quantized models spell the markers so.
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: "Here's my thought process: Any city will do. Here's my response: {\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "Here's my response:"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'
