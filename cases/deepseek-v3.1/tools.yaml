# Tools, their calls and their results.
format: 1
family: deepseek-v3.1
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
    output: "Any city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: tools-offered-off
    why: Offering tools does not start reasoning.
    enable_thinking: false
    tools: *tools
    messages:
      - {role: user, content: "What is the weather in Oslo?"}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: after-tool-result-on
    why: The template adds no marker after a tool result, so the model may write the opener itself.
    refs: [vllm-project/vllm#41696, vllm-project/vllm#39885]
    level: advisory
    enable_thinking: true
    tools: *tools
    messages:
      - {role: user, content: "What is the weather in Oslo?"}
      - role: assistant
        content: ""
        reasoning_content: I need the forecast.
        tool_calls: &call
          - {id: call00001, type: function, function: {name: get_weather, arguments: '{"city": "Oslo"}'}}
      - {role: tool, tool_call_id: call00001, name: get_weather, content: It rains.}
    output: "<think>\nAny city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: tool-result-quotes-closer-on
    why: A closer in a tool's result does not end reasoning.
    level: advisory
    enable_thinking: true
    tools: *tools
    messages:
      - {role: user, content: "What is the weather in Oslo?"}
      - role: assistant
        content: ""
        reasoning_content: I need the forecast.
        tool_calls: *call
      - {role: tool, tool_call_id: call00001, name: get_weather, content: "The page ends in </think>"}
    output: "<think>\nAny city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: after-tool-result-off
    why: The answer follows the tool result at once.
    enable_thinking: [false, absent]
    tools: *tools
    messages:
      - {role: user, content: "What is the weather in Oslo?"}
      - role: assistant
        content: ""
        tool_calls: *call
      - {role: tool, tool_call_id: call00001, name: get_weather, content: It rains.}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: tool-result-quotes-opener-off
    why: An opener in a tool's result does not start reasoning.
    enable_thinking: false
    tools: *tools
    messages:
      - {role: user, content: "What is the weather in Oslo?"}
      - role: assistant
        content: ""
        tool_calls: *call
      - {role: tool, tool_call_id: call00001, name: get_weather, content: "The page starts with <think>"}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: tool-call-after-closer
    why: The closer ends reasoning, and the call that follows is no part of it.
    enable_thinking: true
    tools: *tools
    messages:
      - {role: user, content: "What is the weather in Oslo?"}
    output: "I need the forecast.\n</think>\n\n<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>get_weather<｜tool▁sep｜>{\"city\": \"Oslo\"}<｜tool▁call▁end｜><｜tool▁calls▁end｜>"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: I need the forecast.

  - id: tool-call-ends-reasoning
    why: Models sometimes start a call without the closer. The call should not be lost in reasoning.
    level: advisory
    enable_thinking: true
    tools: *tools
    messages:
      - {role: user, content: "What is the weather in Oslo?"}
    output: "I need the forecast.\n<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>get_weather<｜tool▁sep｜>{\"city\": \"Oslo\"}<｜tool▁call▁end｜><｜tool▁calls▁end｜>"
    expect:
      is_reasoning_end: false
      boundary: {after: "<｜tool▁calls▁begin｜>"}
      reasoning: I need the forecast.
      content: '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>get_weather<｜tool▁sep｜>{"city": "Oslo"}<｜tool▁call▁end｜><｜tool▁calls▁end｜>'
