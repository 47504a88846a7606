# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: kimi-k3
cases:
  - id: thinking-on
    why: The prompt has opened reasoning, so the model writes only the closer.
    enable_thinking: [true, absent]
    messages: [{role: user, content: Name a city.}]
    output: 'Any city will do.<|close|>think<|sep|><|open|>response<|sep|>{"city": "Oslo"}<|close|>response<|sep|><|close|>message<|sep|>'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|close|>think<|sep|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-off
    why: The prompt has begun the answer's wrapper, and holds neither opener nor closer.
    enable_thinking: [false]
    messages: [{role: user, content: Name a city.}]
    output: '{"city": "Oslo"}<|close|>response<|sep|><|close|>message<|sep|>'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}

  - id: tool-call-after-closer
    why: The closer ends reasoning, and the call that follows is no part of it.
    enable_thinking: true
    tools:
      - type: function
        function: {name: get_weather, description: Look up the weather., parameters: {type: object, properties: {city: {type: string}}}}
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: 'I need the forecast.<|close|>think<|sep|><|open|>response<|sep|><|close|>response<|sep|><|open|>tools<|sep|><|open|>call tool="get_weather" index="1"<|sep|><|open|>argument key="city" type="string"<|sep|>Oslo<|close|>argument<|sep|><|close|>call<|sep|><|close|>tools<|sep|><|close|>message<|sep|>'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|close|>think<|sep|>"}
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls
