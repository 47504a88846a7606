# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: deepseek-v3.1
cases:
  - id: thinking-on
    why: The prompt ends inside reasoning, so the output has no opener.
    refs: [vllm-project/vllm#52430]
    enable_thinking: [true]
    messages: [{role: user, content: Name a city.}]
    output: "Any city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-off
    why: The prompt has closed reasoning, and the model will write no closer.
    refs: [vllm-project/vllm#52430]
    enable_thinking: [false, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: '{"city": "Oslo"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}

  - id: other-models-switch
    why: "The template reads `thinking` and ignores enable_thinking, so thinking stays off."
    refs: [vllm-project/vllm#52430]
    rare: true
    chat_template_kwargs: {enable_thinking: true}
    messages: [{role: user, content: Name a city.}]
    output: '{"city": "Oslo"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}

  - id: after-tool-result-off
    why: The answer follows the tool result at once.
    enable_thinking: [false, absent]
    tools: &tools
      - type: function
        function: {name: get_weather, description: Look up the weather., parameters: {type: object, properties: {city: {type: string}}}}
    messages:
      - {role: user, content: "What is the weather in Oslo?"}
      - role: assistant
        content: ""
        tool_calls: [{id: call00001, type: function, function: {name: get_weather, arguments: '{"city": "Oslo"}'}}]
      - {role: tool, content: It rains., tool_call_id: call00001, name: get_weather}
    output: '{"city": "Oslo"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}

  - id: tool-call-after-closer
    why: The closer ends reasoning, and the call that follows is no part of it.
    enable_thinking: true
    tools: *tools
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: "I need the forecast.\n</think>\n\n<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>get_weather<｜tool▁sep｜>{\"city\": \"Oslo\"}<｜tool▁call▁end｜><｜tool▁calls▁end｜>"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls
