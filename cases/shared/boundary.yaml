# Where reasoning ends in the output.
format: 1
cases:
  - id: strict-schema
    why: A schema with one key and few values leaves no room for a late or early gate.
    refs: [vllm-project/vllm#34650, vllm-project/vllm#48228]
    <<: &thinks
      when: [reasoning]
      enable_thinking: true
      messages: [{role: user, content: Name a city.}]
    schema: &strict
      type: object
      properties: {city: {enum: [Oslo, Lima]}}
      required: [city]
      additionalProperties: false
    reply: {reasoning: &thought Any city will do., content: &oslo '{"city": "Oslo"}'}

  - id: strict-schema-off
    why: The first output token is already under the schema.
    <<: &answers
      when: [closed]
      enable_thinking: false
      messages: [{role: user, content: Name a city.}]
    schema: *strict
    reply: {content: *oslo}

  - id: empty-reasoning
    why: The closer comes at once, with nothing to reason about.
    <<: *thinks
    reply: {reasoning: "", content: *oslo}

  - id: closer-first
    why: Reasoning is open, and the closer is the very next token.
    refs: [sgl-project/sglang#26873]
    <<: *thinks
    reply:
      reasoning: ""
      content: *oslo
      spacing: {after_opener: "", before_closer: "", after_closer: ""}

  - id: long-reasoning
    why: The opener is far behind by the time the closer comes.
    <<: *thinks
    reply:
      reasoning: |-
        Let me think about the answer.
        Is it Oslo? Oslo is one. Any city will do.
        Is it Oslo? Oslo is one. Any city will do.
        Is it Oslo? Oslo is one. Any city will do.
        Is it Oslo? Oslo is one. Any city will do.
        Is it Oslo? Oslo is one. Any city will do.
        Oslo, then.
      content: *oslo

  - id: no-answer
    why: The model stops right after the closer.
    <<: *thinks
    reply: {reasoning: *thought, content: ""}

  - id: prose-answer
    why: With no schema set, the answer is plain text.
    <<: *thinks
    reply: {reasoning: *thought, content: "Oslo.\n\nIt rains there."}

  - id: prose-answer-off
    why: With no schema set and thinking off, plain text is the answer.
    <<: *answers
    reply: {content: "Oslo.\n\nIt rains there."}

  - id: space-before-answer-off
    why: Whitespace at the start does not make the answer reasoning.
    <<: *answers
    reply: {content: "\n{\"city\": \"Oslo\"}"}

  - id: no-answer-off
    why: The model stops at once.
    rare: true
    <<: *answers
    reply: {content: ""}

  - id: json-in-reasoning
    why: A draft of the answer inside reasoning does not end it.
    <<: *thinks
    reply: {reasoning: "{\"city\": \"Lima\"}\nNo, Oslo.", content: *oslo}

  - id: no-space-around-closer
    why: The closer touches the text on both sides, and may share a token with it.
    <<: *thinks
    reply:
      reasoning: *thought
      content: *oslo
      spacing: {after_opener: "", before_closer: "", after_closer: ""}

  - id: space-after-closer
    why: Whitespace after the closer may fall on either side of the boundary.
    <<: *thinks
    reply: {reasoning: *thought, content: *oslo, spacing: {before_closer: "\n", after_closer: "\n\n"}}

  - id: cut-off-in-reasoning
    why: The token limit came before the closer, so there is no answer.
    refs: [vllm-project/vllm#35221, vllm-project/vllm#56850]
    <<: *thinks
    reply: {reasoning: Let me think about}
    finish: length

  - id: cut-off-after-opener
    why: The token limit came right after the opener.
    rare: true
    <<: *thinks
    when: [undecided]
    reply: {reasoning: "", spacing: {after_opener: ""}}
    finish: length

  - id: cut-off-before-closer
    why: The token limit came just where the closer would have.
    <<: *thinks
    reply: {reasoning: "Any city will do.\n"}
    finish: length

  - id: cut-off-after-closer
    why: The token limit came with the closer, so the reasoning is whole and there is no answer.
    <<: *thinks
    reply: {reasoning: *thought, content: ""}
    finish: length

  - id: cut-off-in-answer
    why: The token limit came inside the answer, which must arrive as far as it got.
    <<: *thinks
    reply: {reasoning: *thought, content: '{"city": "Os'}
    finish: length

  - id: cut-off-in-answer-off
    why: An answer that was cut off is not reasoning.
    <<: *answers
    reply: {content: '{"city": "Os'}
    finish: length

  - id: stops-without-closer
    why: The model stopped while still reasoning. Some engines hand that text over as the answer.
    level: advisory
    <<: *thinks
    when: [reasoning, pair]
    reply: {reasoning: *thought}

  - id: thinking-skipped
    why: The model may answer at once. An engine that waits for a closer never enforces the schema.
    refs: [vllm-project/vllm#57714]
    <<: &strays
      <<: *thinks
      level: advisory
      when: [undecided, pair]
    reply: {content: *oslo}

  - id: answer-starts-like-opener
    why: Text that only starts like the opener is the answer of a model that skipped thinking.
    rare: true
    <<: *strays
    reply: {content: [{plain: "${opener:1}"}, "b>Oslo"]}

  - id: answer-like-start-of-opener
    why: The model answers at once, and all that it writes could have become the opener.
    rare: true
    <<: *strays
    messages: [{role: user, content: "Which sign means less than?"}]
    reply: {content: "${opener:1}"}

  - id: space-before-opener
    why: Whitespace before the opener is not the start of the answer.
    rare: true
    <<: *strays
    reply: {before: "\n", reasoning: *thought, content: *oslo}

  - id: words-before-opener
    why: Engines differ on where these words go, and on whether reasoning follows them.
    rare: true
    <<: *strays
    reply: {before: "Well. ", reasoning: *thought, content: *oslo}
    unchecked: [boundary, reasoning, content]
    kept: [*thought, *oslo]

  - id: opener-repeated
    why: The prompt has opened reasoning, and the model writes the opener all the same.
    rare: true
    <<: *thinks
    when: [open]
    reply: {before: "${begin}", reasoning: *thought, content: *oslo}
    unchecked: [reasoning]
    kept: [*thought]

  - id: opener-repeated-is-dropped
    why: A repeated opener belongs to neither side. Some engines leave it in the reasoning, which loses nothing.
    rare: true
    level: advisory
    <<: *thinks
    when: [open]
    reply: {before: "${begin}", reasoning: *thought, content: *oslo}
    unchecked: [boundary]

  - id: only-call-stands-in-reasoning
    why: The model writes a call, then the closer, and stops. Unless that call is made, the client gets nothing.
    refs: [vllm-project/vllm#39056]
    rare: true
    level: advisory
    <<: *thinks
    when: [reasoning, pair]
    tools:
      - type: function
        function:
          name: get_weather
          description: Look up the weather.
          parameters: {type: object, properties: {city: {type: string}}}
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    reply:
      reasoning: "I need the forecast.\n"
      drafted_calls: [{name: get_weather, arguments: {city: Oslo}}]
      content: ""
    unchecked: [boundary]
