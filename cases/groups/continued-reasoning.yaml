# These templates put no closer before a continued message, so the client can stop inside reasoning.
format: 1
family: [deepseek-r1, ministral-3, nemotron-v3, smollm3]
cases:
  - id: continued-reasoning
    why: The assistant's text stops inside reasoning, so the model goes on with it.
    rare: true
    enable_thinking: true
    continue_final_message: true
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: "${begin}Any city"}
    reply: {reasoning: " will do.", content: '{"city": "Oslo"}'}
