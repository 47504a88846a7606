# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: seed-oss
cases:
  - id: thinking-on
    why: The prompt holds no marker, yet the model will reason first.
    enable_thinking: [true, absent]
    messages: [{role: user, content: Name a city.}]
    output: "<seed:think>Any city will do.</seed:think>\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</seed:think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-off
    why: The prompt holds a whole block that says the budget is 0, and the model will write no closer.
    enable_thinking: [false]
    messages: [{role: user, content: Name a city.}]
    output: '{"city": "Oslo"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}

  - id: budget-in-the-prompt
    why: Any budget but 0 lets the model reason.
    chat_template_kwargs: {thinking_budget: 512}
    messages: [{role: user, content: Name a city.}]
    output: "<seed:think>Any city will do.</seed:think>\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</seed:think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: tool-call-after-closer
    why: The closer ends reasoning, and the call that follows is no part of it.
    enable_thinking: true
    tools:
      - type: function
        function: {name: get_weather, description: Look up the weather., parameters: {type: object, properties: {city: {type: string}}}}
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: "<seed:think>I need the forecast.</seed:think>\n<seed:tool_call>\n<function=get_weather>\n<parameter=city>Oslo</parameter>\n</function>\n</seed:tool_call>"
    expect:
      is_reasoning_end: false
      boundary: {after: "</seed:think>"}
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls
