# Markers that the user or the system prompt quotes.
format: 1
family: [qwen3, smollm3]
cases:
  - id: user-quotes-closer-on
    why: A closer in the user's text does not end the model's reasoning.
    enable_thinking: true
    messages:
      - {role: user, content: "What does </think> mean?"}
    output: "<think>\nAny city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: user-quotes-opener-on
    why: An opener in the user's text is not the model's.
    enable_thinking: true
    messages:
      - {role: user, content: "What does <think> mean?"}
    output: "<think>\nAny city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: user-quotes-block-on
    why: A whole block in the user's text is still only a quote.
    enable_thinking: true
    messages:
      - {role: user, content: "Fix this: <think>\nHm.\n</think>\n\nYes"}
    output: "<think>\nAny city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: system-quotes-closer-on
    why: A closer in the system prompt does not end reasoning.
    enable_thinking: true
    messages:
      - {role: system, content: "Put your answer after </think>."}
      - {role: user, content: Name a city.}
    output: "<think>\nAny city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: user-quotes-opener-off
    why: An opener in the user's text does not start reasoning.
    enable_thinking: false
    messages:
      - {role: user, content: "What does <think> mean?"}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: system-quotes-opener-off
    why: An opener in the system prompt does not start reasoning.
    enable_thinking: false
    messages:
      - {role: system, content: "Never write <think>."}
      - {role: user, content: Name a city.}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: user-quotes-closer-off
    why: A quoted closer changes nothing when thinking is off.
    enable_thinking: false
    messages:
      - {role: user, content: "What does </think> mean?"}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'
