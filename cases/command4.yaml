# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: command4
cases:
  - id: thinking-on
    why: The prompt has opened reasoning, so the model writes only the closer.
    enable_thinking: [true, absent]
    messages: [{role: user, content: Name a city.}]
    output: 'Any city will do.<|END_THINKING|><|START_TEXT|>{"city": "Oslo"}<|END_TEXT|>'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|END_THINKING|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-off
    why: The prompt has closed reasoning, and the model still wraps its answer.
    enable_thinking: [false, null]
    messages: [{role: user, content: Name a city.}]
    output: '<|START_TEXT|>{"city": "Oslo"}<|END_TEXT|>'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}

  - id: tool-call-after-closer
    why: The closer ends reasoning, and the call that follows is no part of it.
    enable_thinking: true
    tools:
      - type: function
        function: {name: get_weather, description: Look up the weather., parameters: {type: object, properties: {city: {type: string}}}}
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: "I need the forecast.<|END_THINKING|><|START_ACTION|>[\n    {\"tool_call_id\": \"0\", \"tool_name\": \"get_weather\", \"parameters\": {\"city\": \"Oslo\"}}\n]<|END_ACTION|>"
    expect:
      is_reasoning_end: false
      boundary: {after: "<|END_THINKING|>"}
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls
