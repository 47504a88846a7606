# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: mimo-v2.6
cases:
  - &thinks
    id: thinking-on
    why: The prompt holds no marker, and the model writes the opener itself.
    enable_thinking: [true]
    messages: [{role: user, content: Name a city.}]
    output: "<think>Any city will do.</think>{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - <<: *thinks
    id: thinking-by-default
    why: The prompt is the same as with thinking on.
    enable_thinking: [absent, null]

  - id: thinking-off
    why: The prompt has closed reasoning, and the model will write no closer.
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
    output: "<think>I need the forecast.</think><tool_call><function=get_weather><parameter=city>Oslo</parameter></function></tool_call>"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls
