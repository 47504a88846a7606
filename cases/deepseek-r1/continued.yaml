# An assistant message that the model continues.
format: 1
family: deepseek-r1
cases:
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
      - {role: assistant, content: "<think>\nAny city"}
    output: " will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: will do.
      content: '{"city": "Oslo"}'
