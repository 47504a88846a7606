# An assistant message that the model continues.
format: 1
family: ministral-3
cases:
  - id: continued-answer-on
    why: The assistant's text is already past its closer, though thinking is on.
    enable_thinking: true
    continue_final_message: true
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: "[THINK]Any city will do.[/THINK]Here it is:"}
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

  - id: continued-reasoning
    why: The continued text is still inside reasoning, so the output has no opener.
    enable_thinking: true
    continue_final_message: true
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: "[THINK]Any city"}
    output: ' will do.[/THINK]{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "[/THINK]"}
      reasoning: will do.
      content: '{"city": "Oslo"}'
