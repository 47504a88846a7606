# The format as the engines' parsers read it. These take the place of the shared cases with the same ids.
format: 1
family: ernie-4.5
cases:
  - id: thinking-on
    why: There is no switch, and the prompt always opens reasoning.
    enable_thinking: [true, false, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: "Any city will do.\n</think>\n\n<response>\n{\"city\": \"Oslo\"}\n</response>"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: tool-call-after-closer
    why: The closer ends reasoning, and the call that follows is no part of it.
    enable_thinking: true
    tools:
      - type: function
        function: {name: get_weather, description: Look up the weather., parameters: {type: object, properties: {city: {type: string}}}}
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: "I need the forecast.\n</think>\n\n<tool_call>\n{\"name\": \"get_weather\", \"arguments\": {\"city\": \"Oslo\"}}\n</tool_call>"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls

  - id: answer-without-its-wrapper
    why: The parser's own description of the format has this form too.
    messages: [{role: user, content: Name a city.}]
    output: "Any city will do.\n</think>\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'
