# Tools that are offered, and results that come back. The model answers.
format: 1
cases:
  - id: tools-offered-on
    why: A tool-call marker in the tools' description is not a call.
    <<: &thinks
      when: [reasoning]
      enable_thinking: true
      tools: &tools
        - type: function
          function:
            name: get_weather
            description: Look up the weather.
            parameters: {type: object, properties: {city: {type: string}}}
      messages: [&question {role: user, content: "What is the weather in Oslo?"}]
      reply: {reasoning: Any city will do., content: '{"city": "Oslo"}'}

  - id: tools-offered-off
    why: Offering tools does not start reasoning.
    <<: &answers {<<: *thinks, when: [closed], enable_thinking: false}

  - id: after-tool-result-on
    why: The model reasons again after a tool result, whatever it wrote before the call.
    refs: [vllm-project/vllm#41696, vllm-project/vllm#39885]
    <<: *thinks
    messages:
      - *question
      - &reasoned-call
        role: assistant
        content: ""
        reasoning_content: I need the forecast.
        tool_calls: &call
          - {id: call00001, type: function, function: {name: get_weather, arguments: {city: Oslo}}}
      - &result {role: tool, tool_call_id: call00001, name: get_weather, content: It rains.}

  - id: tool-result-quotes-closer-on
    why: A closer in a tool's result does not end reasoning.
    rare: true
    <<: *thinks
    messages: [*question, *reasoned-call, {<<: *result, content: "The page ends in ${closer}"}]

  - id: after-tool-result-off
    why: The answer follows the tool result at once.
    <<: *answers
    messages: [*question, &bare-call {role: assistant, content: "", tool_calls: *call}, *result]

  - id: tool-result-quotes-opener-off
    why: An opener in a tool's result does not start reasoning.
    rare: true
    <<: *answers
    messages: [*question, *bare-call, {<<: *result, content: "The page starts with ${opener}"}]
