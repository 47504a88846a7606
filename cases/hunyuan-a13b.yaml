# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: hunyuan-a13b
cases:
  - id: thinking-on
    why: The prompt holds no marker, yet the model will reason first.
    enable_thinking: [true, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: "<think>\nAny city will do.\n</think>\n<answer>\n{\"city\": \"Oslo\"}\n</answer>"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-off
    why: The prompt has closed reasoning, and the model still wraps its answer.
    enable_thinking: [false]
    messages: [{role: user, content: Name a city.}]
    output: "<answer>\n{\"city\": \"Oslo\"}\n</answer>"
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}

  - id: tool-call-after-closer
    why: The closer ends reasoning, and the call that follows is no part of it.
    enable_thinking: true
    tools:
      - type: function
        function: {name: get_weather, description: Look up the weather., parameters: {type: object, properties: {city: {type: string}}}}
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: "<think>\nI need the forecast.\n</think>\n<answer>\n<tool_calls>[{\"name\": \"get_weather\", \"arguments\": {\"city\": \"Oslo\"}}]</tool_calls>\n</answer>"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls
