# The format as the engines' parsers read it. These take the place of the shared cases with the same ids.
format: 1
family: beam
cases:
  - id: thinking-on
    why: There is no switch, and the model starts with a message of reasoning.
    enable_thinking: [true, false, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: tool-call-after-closer
    why: The call is a message of its own, which follows the reasoning.
    enable_thinking: true
    tools:
      - type: function
        function: {name: get_weather, description: Look up the weather., parameters: {type: object, properties: {city: {type: string}}}}
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: "<|channel|>analysis<|message|>I need the forecast.<|end|><|start|>assistant to=get_weather<|channel|>analysis <|constrain|>xml<|message|><rfl:parameter name=\"city\">\nOslo\n</rfl:parameter>"
    stop_token: "<|call|>"
    expect:
      is_reasoning_end: false
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls
