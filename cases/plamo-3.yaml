# The format as the engines' parsers read it. These take the place of the shared cases with the same ids.
format: 1
family: plamo-3
cases:
  - id: thinking-on
    why: The prompt holds no marker, and the model writes the opener itself.
    enable_thinking: [true, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: '<|plamo:begin_think:plamo|>Any city will do.<|plamo:end_think:plamo|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|plamo:end_think:plamo|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-off
    why: The prompt holds no marker, and the model will never write one.
    enable_thinking: [false]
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
    output: '<|plamo:begin_think:plamo|>I need the forecast.<|plamo:end_think:plamo|><|plamo:begin_tool_requests:plamo|><|plamo:begin_tool_request:plamo|><|plamo:begin_tool_name:plamo|>get_weather<|plamo:end_tool_name:plamo|><|plamo:begin_tool_arguments:plamo|><|plamo:constrain|>json<|plamo:msg|>{"city": "Oslo"}<|plamo:end_tool_arguments:plamo|><|plamo:end_tool_request:plamo|><|plamo:end_tool_requests:plamo|>'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|plamo:end_think:plamo|>"}
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls
