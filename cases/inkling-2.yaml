# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: inkling-2
cases:
  - id: thinking-on
    why: The model may reason whatever a client sends for enable_thinking, since the template ignores it.
    enable_thinking: [true, false, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: '<|message_model|><|content_thinking|>Any city will do.<|end_message|><|message_model|><|content_text|>{"city": "Oslo"}<|end_message|>'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|message_model|><|content_text|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: effort-none
    why: With no effort the model answers at once, after the answer's header.
    chat_template_kwargs: {reasoning_effort: none}
    messages: [{role: user, content: Name a city.}]
    output: '<|message_model|><|content_text|>{"city": "Oslo"}<|end_message|>'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|message_model|><|content_text|>"}
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: tool-call-after-closer
    why: A call is a message of its own, and no part of the reasoning.
    enable_thinking: true
    tools:
      - type: function
        function: {name: get_weather, description: Look up the weather., parameters: {type: object, properties: {city: {type: string}}}}
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: '<|message_model|><|content_thinking|>I need the forecast.<|end_message|><|message_model|>get_weather<|content_invoke_tool_json|>{"name":"get_weather","args":{"city":"Oslo"}}<|end_message|>'
    expect:
      is_reasoning_end: false
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls
