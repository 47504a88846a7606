# The thinking switch, on a first turn.
format: 1
cases:
  - id: thinking-on
    why: The model reasons, or may, before it answers.
    refs: [vllm-project/vllm#39130]
    when: [reasoning]
    <<: &each-setting
      enable_thinking: [true, false, absent, null]
      messages: [{role: user, content: Name a city.}]
      reply: {reasoning: Any city will do., content: '{"city": "Oslo"}'}

  - id: thinking-off
    why: Thinking is off, so the model will write no closer.
    refs: [vllm-project/vllm#39130, vllm-project/vllm#52430]
    when: [closed]
    <<: *each-setting
