# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: k2-horizon
cases:
  - id: thinking-on
    why: The prompt opens reasoning whatever a client sends for enable_thinking, since the template ignores it.
    enable_thinking: [true, false, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: 'Any city will do.</ifm|think>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "</ifm|think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: effort-medium
    why: The model closes the pair that this effort has opened.
    chat_template_kwargs: {reasoning_effort: medium}
    messages: [{role: user, content: Name a city.}]
    output: 'Any city will do.</ifm|think_fast>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "</ifm|think_fast>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: effort-low
    why: The model closes the pair that this effort has opened.
    chat_template_kwargs: {reasoning_effort: low}
    messages: [{role: user, content: Name a city.}]
    output: 'Any city will do.</ifm|think_faster>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "</ifm|think_faster>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: tool-call-after-closer
    why: The closer ends reasoning, and the call that follows is no part of it.
    enable_thinking: true
    tools:
      - type: function
        function: {name: get_weather, description: Look up the weather., parameters: {type: object, properties: {city: {type: string}}}}
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: "I need the forecast.</ifm|think><ifm|tool_calls>\n<ifm|tool_call>get_weather\n<ifm|arg_key>city</ifm|arg_key>\n<ifm|arg_value>Oslo</ifm|arg_value>\n</ifm|tool_call>\n</ifm|tool_calls>"
    expect:
      is_reasoning_end: false
      boundary: {after: "</ifm|think>"}
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls
