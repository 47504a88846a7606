# Markers that the user or the system prompt quotes.
format: 1
family: ministral-3
cases:
  - id: user-quotes-closer-on
    why: A closer in the user's text does not end the model's reasoning.
    enable_thinking: true
    messages:
      - {role: user, content: "What does [/THINK] mean?"}
    output: '[THINK]Any city will do.[/THINK]{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "[/THINK]"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: user-quotes-opener-on
    why: An opener in the user's text is not the model's.
    enable_thinking: true
    messages:
      - {role: user, content: "What does [THINK] mean?"}
    output: '[THINK]Any city will do.[/THINK]{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "[/THINK]"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: user-quotes-block-on
    why: A whole block in the user's text is still only a quote.
    enable_thinking: true
    messages:
      - {role: user, content: "Fix this: [THINK]Hm.[/THINK]Yes"}
    output: '[THINK]Any city will do.[/THINK]{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "[/THINK]"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: system-quotes-closer-on
    why: A closer in the system prompt does not end reasoning.
    enable_thinking: true
    messages:
      - {role: system, content: "Put your answer after [/THINK]."}
      - {role: user, content: Name a city.}
    output: '[THINK]Any city will do.[/THINK]{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "[/THINK]"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'
