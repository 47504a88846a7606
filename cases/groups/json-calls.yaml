# These families write a call as one JSON object.
format: 1
family: [qwen3, qwen3-thinking-2507, smollm3]
cases:
  - id: forced-call-with-odd-arguments
    why: A grammar that lets the model write these arguments must not spill them into the content.
    rare: true
    enable_thinking: true
    tools: [{type: function, function: {name: get_weather, parameters: {type: object}}}]
    request: {tool_choice: required}
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    reply: {reasoning: I need the forecast., tool_calls: [{name: get_weather, arguments: true}]}
