# The model calls a tool, or only seems to.
format: 1
cases:
  - id: tool-call-after-closer
    why: Reasoning ends before the call, and the tool parser gets all the rest.
    refs: [vllm-project/vllm#42691, vllm-project/vllm#42875]
    <<: &thinks
      when: [reasoning]
      enable_thinking: true
      tools:
        - &weather
          type: function
          function:
            name: get_weather
            description: Look up the weather.
            parameters: {type: object, properties: {city: {type: string}}}
      messages: [&question {role: user, content: "What is the weather in Oslo?"}]
      reply:
        reasoning: &thought I need the forecast.
        tool_calls: [&oslo {name: get_weather, arguments: {city: Oslo}}]

  - id: tool-call-off
    why: With thinking off, the call comes at once.
    <<: &answers {<<: *thinks, when: [closed], enable_thinking: false}

  - id: tool-call-by-default
    why: Most clients send no thinking switch, and their calls must arrive too.
    <<: *thinks
    when: []
    enable_thinking: absent

  - id: tool-call-without-reasoning
    why: The model may call a tool without reasoning first.
    <<: *thinks
    when: [undecided]
    reply: {tool_calls: [*oslo]}

  - id: tool-calls-several
    why: Each of several calls arrives, in order.
    <<: *thinks
    when: [pair]
    enable_thinking: [true, false]
    reply: {reasoning: *thought, tool_calls: [*oslo, &lima {name: get_weather, arguments: {city: Lima}}]}

  - id: tool-call-after-text
    why: Text before a call is content, and the call is still a call.
    <<: *thinks
    when: [pair]
    enable_thinking: [true, false]
    reply: {reasoning: *thought, content: Let me look., tool_calls: [*oslo]}

  - id: tool-call-typed-arguments
    why: Arguments keep their types, whatever syntax the family has for them.
    <<: *thinks
    tools:
      - type: function
        function:
          name: plan_trip
          description: Plan a trip.
          parameters:
            type: object
            properties:
              days: {type: integer}
              direct: {type: boolean}
              stops: {type: array, items: {type: string}}
              zip: {type: string}
    reply:
      reasoning: *thought
      tool_calls: [{name: plan_trip, arguments: {days: 2, direct: false, stops: [Tromsø, 東京], zip: "0150"}}]

  - id: tool-call-in-a-loop
    why: After two rounds of calls and results, the model reasons and calls once more.
    <<: *thinks
    when: []
    enable_thinking: [true, false]
    messages:
      - *question
      - role: assistant
        content: ""
        reasoning_content: Lima first.
        tool_calls: [{id: call00001, type: function, function: *lima}]
      - {role: tool, tool_call_id: call00001, name: get_weather, content: It is dry.}
      - role: assistant
        content: ""
        reasoning_content: Then Rome.
        tool_calls: [{id: call00002, type: function, function: {name: get_weather, arguments: {city: Rome}}}]
      - {role: tool, tool_call_id: call00002, name: get_weather, content: It is hot.}

  - id: stop-string-delays-text-of-a-call
    why: A stop string that never comes holds the text back, so a call's markers come after their ids.
    <<: *thinks
    request: {stop: [ABCDE]}

  - id: answer-ends-like-marker-with-tools
    why: A tool parser holds back what may start a call, and must let it go when the stream ends.
    rare: true
    <<: *thinks
    when: [reasoning, pair]
    reply: {reasoning: *thought, content: "Oslo ${tool_call:1}"}

  - id: closer-in-arguments
    why: A marker inside an argument is data.
    rare: true
    <<: *thinks
    when: [pair]
    enable_thinking: [true, false]
    reply: {reasoning: *thought, tool_calls: [{name: get_weather, arguments: {city: "a${closer}b"}}]}

  - id: tool-call-ends-reasoning
    why: Models sometimes start a call without the closer. The call should not be lost in reasoning.
    refs: [vllm-project/vllm#35687]
    <<: &strays {<<: *thinks, level: advisory, when: [reasoning, pair]}
    reply: {reasoning: *thought, closer: false, tool_calls: [*oslo], spacing: {before_closer: "\n"}}

  - id: tool-marker-in-reasoning
    why: The reasoning only mentions the marker. Some engines end it there, but the answer must arrive.
    rare: true
    <<: *strays
    reply: {reasoning: "No ${tool_call} is needed.", content: It rains.}

  - id: tool-call-drafted-in-reasoning
    why: The closer shows that this call was a draft. Some engines make it, but the answer must arrive.
    rare: true
    <<: *strays
    reply: {reasoning: "Maybe ", drafted_calls: [*oslo], content: It rains.}
    unchecked: [reasoning]

  - id: cut-off-after-tool-marker
    why: The token limit came as the call began. The reasoning is whole, and nothing may crash.
    rare: true
    <<: &cut-off {<<: *thinks, finish: length, unchecked: [content, tool_calls, finish_reason]}
    when: [reasoning, pair]
    reply: {reasoning: *thought, tool_calls: [*oslo], until: "${tool_call}"}

  - id: cut-off-in-call
    why: The token limit came inside an argument. The reasoning is whole, and nothing may crash.
    <<: *cut-off
    reply: {reasoning: *thought, tool_calls: [*oslo], until: Os}

  - id: tool-choice-required
    why: The request forces a call, but the model may reason first.
    refs: [vllm-project/vllm#20663]
    <<: &forced {<<: *thinks, when: [], enable_thinking: [true, false]}
    request: {tool_choice: required}

  - id: tool-choice-named
    why: The request names the tool to call, but the model may reason first.
    refs: [vllm-project/vllm#20663]
    <<: *forced
    request: {tool_choice: {type: function, function: {name: get_weather}}}

  - id: tool-choice-required-strict
    why: A strict tool's arguments are under its schema too.
    <<: *forced
    tools: &strict
      - type: function
        function:
          name: get_weather
          description: Look up the weather.
          strict: true
          parameters:
            type: object
            properties: {city: {type: string}}
            required: [city]
            additionalProperties: false
    request: {tool_choice: required}

  - id: tool-choice-required-ignore-eos
    why: The model goes on past the stop token that ended the grammar.
    refs: [vllm-project/vllm#52805]
    rare: true
    <<: *thinks
    tools: *strict
    request: {tool_choice: required, ignore_eos: true}
    unchecked: [content, finish_reason]

  - id: tool-call-strict
    why: A grammar for a strict tool must let the reasoning and a fitting call through.
    <<: *thinks
    tools: *strict

  - id: forced-call-never-comes
    why: The token limit came inside reasoning, so there is no call, and that is no error.
    refs: [vllm-project/vllm#40528]
    <<: *thinks
    request: {tool_choice: {type: function, function: {name: get_weather}}}
    reply: {reasoning: Let me}
    finish: length
