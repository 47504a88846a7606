# An assistant message that the model continues.
format: 1
family: [gemma4, gemma4-31b]
cases:
  - id: continued-answer-on
    why: The assistant's text is already past its closer, though thinking is on.
    enable_thinking: true
    continue_final_message: true
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: "Here it is:", reasoning_content: Any city will do.}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: continued-without-reasoning-on
    why: The assistant's text has begun with no marker, so it is the answer. Some engines wait for a closer.
    level: advisory
    enable_thinking: true
    continue_final_message: true
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: "Here it is:"}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: continued-answer-off
    why: With thinking off, a continued message is the answer.
    enable_thinking: false
    continue_final_message: true
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: "Here it is:"}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'
