# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: mistral-large-4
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

  - id: effort-low
    why: reasoning_effort sets how much the model thinks, never whether.
    chat_template_kwargs: {reasoning_effort: low}
    messages: [{role: user, content: Name a city.}]
    output: '[THINK]Any city will do.[/THINK]{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "[/THINK]"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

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
