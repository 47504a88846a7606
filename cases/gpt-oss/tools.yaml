# Tools, their calls and their results.
format: 1
family: gpt-oss
cases:
  - id: tools-offered-on
    why: A tool-call marker in the tools' description is not a call.
    enable_thinking: true
    tools: &tools
      - type: function
        function:
          name: get_weather
          description: Look up the weather.
          parameters: {type: object, properties: {city: {type: string}}}
    messages:
      - {role: user, content: "What is the weather in Oslo?"}
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: after-tool-result-on
    why: The model reasons again after a tool result, whatever it wrote before the call.
    refs: [vllm-project/vllm#41696, vllm-project/vllm#39885]
    enable_thinking: true
    tools: *tools
    messages:
      - {role: user, content: "What is the weather in Oslo?"}
      - role: assistant
        content: ""
        thinking: I need the forecast.
        tool_calls: &call
          - {id: call00001, type: function, function: {name: get_weather, arguments: {city: Oslo}}}
      - {role: tool, tool_call_id: call00001, name: get_weather, content: It rains.}
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: tool-result-quotes-closer-on
    why: A closer in a tool's result does not end reasoning.
    enable_thinking: true
    tools: *tools
    messages:
      - {role: user, content: "What is the weather in Oslo?"}
      - role: assistant
        content: ""
        thinking: I need the forecast.
        tool_calls: *call
      - {role: tool, tool_call_id: call00001, name: get_weather, content: "The page ends in <|channel|>final<|message|>"}
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: tool-call-ends-reasoning
    why: A call on the commentary channel follows reasoning with no final header. Engines differ on who takes it.
    level: advisory
    enable_thinking: true
    tools: *tools
    messages:
      - {role: user, content: "What is the weather in Oslo?"}
    output: '<|channel|>analysis<|message|>I need the forecast.<|end|><|start|>assistant<|channel|>commentary to=functions.get_weather <|constrain|>json<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "commentary to=functions.get_weather <|constrain|>json<|message|>"}
      reasoning: I need the forecast.
