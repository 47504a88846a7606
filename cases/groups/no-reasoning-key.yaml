# These templates read no key for reasoning, so it can only stand in a message's text.
format: 1
family: [ministral-3, smollm3]
cases:
  - id: continued-answer-on
    why: The assistant's text is already past its closer, though thinking is on.
    enable_thinking: true
    continue_final_message: true
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: "${begin}Any city will do.${end}Here it is:"}
    reply: {content: '{"city": "Oslo"}'}
