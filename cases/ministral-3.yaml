# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: ministral-3
cases:
  - id: thinking-on
    why: The model may reason whatever a client sends for enable_thinking, since the template ignores it.
    enable_thinking: [true, false, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: '[THINK]Any city will do.[/THINK]{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "[/THINK]"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: opener-in-reasoning
    why: An opener inside reasoning does not nest, so one closer ends it.
    rare: true
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: '[THINK]It starts with [THINK] here.[/THINK]{"city": "Oslo"}'
    expect: {is_reasoning_end: false, boundary: {after: "[/THINK]"}, content: '{"city": "Oslo"}'}

  - id: closer-token-in-answer
    why: Even as a special token, a later closer does not move the boundary. Engines differ on its text.
    rare: true
    level: advisory
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: '[THINK]Any city will do.[/THINK]{"tag": "[/THINK]"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "[/THINK]"}
      reasoning: Any city will do.
      content: '{"tag": "[/THINK]"}'

  - id: tool-call-after-closer
    why: The closer ends reasoning, and the call that follows is no part of it.
    enable_thinking: true
    tools: &tools
      - type: function
        function: {name: get_weather, description: Look up the weather., parameters: {type: object, properties: {city: {type: string}}}}
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: '[THINK]I need the forecast.[/THINK][TOOL_CALLS]get_weather[ARGS]{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "[/THINK]"}
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls
