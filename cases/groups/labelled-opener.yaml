# An opener with a label, and special tokens where they do not belong.
format: 1
family: [gemma4, gemma4-31b]
cases:
  - id: no-label
    why: An opener and a closer with nothing between them still end reasoning.
    rare: true
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: '<|channel><channel|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<channel|>"}
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: reasoning-starts-like-label
    why: "Only the first `thought` is the label."
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: "<|channel>thought\nthought experiments help.<channel|>{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "<channel|>"}
      reasoning: thought experiments help.
      content: '{"city": "Oslo"}'

  - id: answer-starts-like-label
    why: A label needs its opener. After the closer, `thought` is a word of the answer.
    rare: true
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: "<|channel>thought\nAny city will do.<channel|>thought\nOslo"
    expect:
      is_reasoning_end: false
      boundary: {after: "<channel|>"}
      reasoning: Any city will do.
      content: "thought\nOslo"

  - id: word-before-opener
    why: The word shares a step with half of the label, and must not be held back with it for good.
    rare: true
    level: advisory
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: "Well<|channel>thought\nAny city will do.<channel|>{\"city\": \"Oslo\"}"
    expect: {is_reasoning_end: false, kept: [Any city will do., '{"city": "Oslo"}']}

  - id: cut-off-after-opener
    why: The token limit came right after the opener.
    rare: true
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: "<|channel>"
    finish: length
    expect: {is_reasoning_end: false, boundary: never, reasoning: null, content: null}

  - id: cut-off-in-label
    why: The label belongs to neither side, even when nothing follows it.
    rare: true
    level: advisory
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: "<|channel>thought"
    finish: length
    expect: {is_reasoning_end: false, boundary: never, reasoning: null, content: null}

  - id: opener-in-reasoning
    why: An opener inside reasoning does not nest, so one closer ends it.
    rare: true
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: "<|channel>thought\nIt starts with <|channel> here.<channel|>{\"city\": \"Oslo\"}"
    expect: {is_reasoning_end: false, boundary: {after: "<channel|>"}, content: '{"city": "Oslo"}'}

  - id: closer-token-in-answer
    why: Even as a special token, a later closer does not move the boundary. Engines differ on its text.
    rare: true
    level: advisory
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: "<|channel>thought\nAny city will do.<channel|>{\"tag\": \"<channel|>\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "<channel|>"}
      reasoning: Any city will do.
      content: '{"tag": "<channel|>"}'

  - id: garbled-label
    why: The closer ends the block whatever its label is, so the answer must arrive.
    rare: true
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: "<|channel>thoughts?\nAny city will do.<channel|>{\"city\": \"Oslo\"}"
    expect: {is_reasoning_end: false, boundary: {after: "<channel|>"}, content: '{"city": "Oslo"}'}
