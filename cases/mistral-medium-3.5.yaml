# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: mistral-medium-3.5
cases:
  - id: thinking-on
    why: The prompt holds no marker, yet the model will reason first.
    enable_thinking: [true]
    messages: [{role: user, content: Name a city.}]
    output: '[THINK]Any city will do.[/THINK]{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "[/THINK]"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-off
    why: The prompt holds no marker, and the model will never write one.
    enable_thinking: [false, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: '{"city": "Oslo"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}

  - id: tool-call-after-closer
    why: The closer ends reasoning, and the call that follows is no part of it.
    enable_thinking: true
    tools:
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
