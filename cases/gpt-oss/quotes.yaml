# Markers that the user or the system prompt quotes.
format: 1
family: gpt-oss
cases:
  - id: user-quotes-closer-on
    why: A closer in the user's text does not end the model's reasoning.
    enable_thinking: true
    messages:
      - {role: user, content: "What does <|channel|>final<|message|> mean?"}
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: user-quotes-opener-on
    why: An opener in the user's text is not the model's.
    enable_thinking: true
    messages:
      - {role: user, content: "What does <|channel|>analysis<|message|> mean?"}
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: user-quotes-block-on
    why: A whole block in the user's text is still only a quote.
    enable_thinking: true
    messages:
      - {role: user, content: "Fix this: <|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Yes"}
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: system-quotes-closer-on
    why: A closer in the system prompt does not end reasoning.
    enable_thinking: true
    messages:
      - {role: system, content: "Put your answer after <|channel|>final<|message|>."}
      - {role: user, content: Name a city.}
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'
