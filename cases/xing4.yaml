# The format as the engines' parsers read it. These take the place of the shared cases with the same ids.
format: 1
family: xing4
cases:
  - id: thinking-on
    why: The prompt ends inside reasoning, so the output has no opener.
    enable_thinking: [true, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: "Any city will do.\n</think>{\"city\": \"Oslo\"}"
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

  - id: tool-call-after-closer
    why: The closer ends reasoning, and the call that follows is no part of it.
    enable_thinking: true
    tools: &tools
      - type: function
        function: {name: get_weather, description: Look up the weather., parameters: {type: object, properties: {city: {type: string}}}}
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: "I need the forecast.\n</think><tool_call>{\"name\": \"get_weather\", \"arguments\": {\"city\": \"Oslo\"}}</tool_call>"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls

  - id: tool-call-in-tags
    why: The tool parser reads a call in this form too.
    enable_thinking: true
    tools: *tools
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: "I need the forecast.\n</think><tool_call>get_weather<param_key>city</param_key><param_value>Oslo</param_value></tool_call>"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls
