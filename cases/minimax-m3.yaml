# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: minimax-m3
cases:
  - id: thinking-on
    why: The prompt has opened reasoning, so the model writes only the closer.
    enable_thinking: [true]
    messages: [{role: user, content: Name a city.}]
    output: 'Any city will do.</mm:think>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "</mm:think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-off
    why: The prompt has closed reasoning, and the model will write no closer.
    enable_thinking: [false]
    messages: [{role: user, content: Name a city.}]
    output: '{"city": "Oslo"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}

  - id: adaptive-reasons
    why: With no mode the prompt holds no marker, and the model may reason.
    enable_thinking: [absent, null]
    messages: [{role: user, content: Name a city.}]
    output: '<mm:think>Any city will do.</mm:think>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "</mm:think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: adaptive-answers
    why: A model that decides not to reason starts with a bare closer, as its earlier turns do.
    messages: [{role: user, content: Name a city.}]
    output: '</mm:think>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "</mm:think>"}
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: tool-call-after-closer
    why: The closer ends reasoning, and the call that follows is no part of it.
    enable_thinking: true
    tools:
      - type: function
        function: {name: get_weather, description: Look up the weather., parameters: {type: object, properties: {city: {type: string}}}}
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: "I need the forecast.</mm:think>]<]minimax[>[<tool_call>\n]<]minimax[>[<invoke name=\"get_weather\">]<]minimax[>[<city>Oslo]<]minimax[>[</city>]<]minimax[>[</invoke>\n]<]minimax[>[</tool_call>"
    expect:
      is_reasoning_end: false
      boundary: {after: "</mm:think>"}
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls
