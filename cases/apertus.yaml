# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: apertus
cases:
  - id: thinking-on
    why: The prompt holds no marker, yet the model will reason first.
    enable_thinking: [true]
    messages: [{role: user, content: Name a city.}]
    output: '<|inner_prefix|>Any city will do.<|inner_suffix|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|inner_suffix|>"}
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
    output: '<|inner_prefix|>I need the forecast.<|inner_suffix|><|tools_prefix|>[{"get_weather": {"city": "Oslo"}}]<|tools_suffix|>'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|inner_suffix|>"}
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls
