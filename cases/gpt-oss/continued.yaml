# An assistant message that the model continues.
format: 1
family: gpt-oss
cases:
  - id: continued-answer-on
    why: The assistant's text is already past its closer, though thinking is on.
    enable_thinking: true
    continue_final_message: true
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: "Here it is:", thinking: Any city will do.}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: continued-without-reasoning-on
    why: The template puts a closer before a continued message, even with thinking on.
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
