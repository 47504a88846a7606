# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: muse-spark
cases:
  - id: thinking-on
    why: The model may reason whatever a client sends for enable_thinking, since the template ignores it.
    enable_thinking: [true, false, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: ' to=self<|message|>Any city will do.<|eom|><|start|>assistant to=user<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: " to=user<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: effort-low
    why: reasoning_effort sets how much the model thinks, never whether.
    chat_template_kwargs: {reasoning_effort: low}
    messages: [{role: user, content: Name a city.}]
    output: ' to=self<|message|>Any city will do.<|eom|><|start|>assistant to=user<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: " to=user<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-skipped
    why: The model may go straight to its message to the user.
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: ' to=user<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: " to=user<|message|>"}
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: tool-call-after-closer
    why: A call is a message of its own, and no part of the reasoning.
    enable_thinking: true
    tools:
      - type: function
        function: {name: get_weather, description: Look up the weather., parameters: {type: object, properties: {city: {type: string}}}}
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: " to=self<|message|>I need the forecast.<|eom|><|start|>assistant to=get_weather<|message|><atem:function_calls>\n<atem:invoke name=\"get_weather\">\n<atem:parameter name=\"city\">Oslo</atem:parameter>\n</atem:invoke>\n</atem:function_calls>"
    expect:
      is_reasoning_end: false
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls
