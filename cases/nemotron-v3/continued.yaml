# An assistant message that the model continues.
format: 1
family: nemotron-v3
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

  - id: continued-reasoning
    why: The continued text is still inside reasoning, so the output has no opener.
    enable_thinking: true
    continue_final_message: true
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: "<think>\nAny city"}
    output: " will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: will do.
      content: '{"city": "Oslo"}'
