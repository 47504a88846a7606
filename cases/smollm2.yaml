# A model that only answers.
format: 1
family: smollm2
cases:
  - id: never-reasons
    why: The model does not reason, whatever a client asks for.
    enable_thinking: [true, false, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: '{"city": "Oslo"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}

  - id: strict-schema
    why: The first output token is already under the schema.
    schema: {type: object, properties: {city: {enum: [Oslo, Lima]}}, required: [city], additionalProperties: false}
    messages: [{role: user, content: Name a city.}]
    output: '{"city": "Oslo"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}

  - id: later-turn
    why: No turn has reasoning.
    messages:
      - {role: system, content: Answer in JSON.}
      - {role: user, content: Name a city.}
      - {role: assistant, content: '{"city": "Lima"}'}
      - {role: user, content: "Another one, please."}
    output: '{"city": "Oslo"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}

  - id: user-quotes-opener
    why: Another model's opener is plain text here.
    rare: true
    messages: [{role: user, content: "What does <think> mean?"}]
    output: '{"city": "Oslo"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}

  - id: markers-in-answer
    why: Another model's markers are part of the answer.
    rare: true
    messages: [{role: user, content: Name a city.}]
    output: '{"tag": "<think>x</think>"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"tag": "<think>x</think>"}'}

  - id: continued-answer
    why: A continued message is the answer.
    continue_final_message: true
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: "Here it is:"}
    output: '{"city": "Oslo"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}

  - id: raw-completion
    why: With no template there is no reasoning either.
    prompt: "A city, as JSON:\n"
    output: '{"city": "Oslo"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Oslo"}'}

  - id: cut-off
    why: An answer that was cut off is not reasoning.
    messages: [{role: user, content: Name a city.}]
    output: '{"city": "Os'
    finish: length
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "Os'}

  - id: cjk-and-emoji
    why: Characters are split across tokens.
    messages: [{role: user, content: Name a city.}]
    output: '{"city": "東京𠮷🫎"}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"city": "東京𠮷🫎"}'}
