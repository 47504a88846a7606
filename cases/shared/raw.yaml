# Completions with no chat template. They return text whole, so only the gate is judged.
format: 1
cases:
  - id: raw-completion
    why: No template was applied, so the model is unlikely to write a closer. Some engines wait for one.
    refs: [vllm-project/vllm#57726, sgl-project/sglang#11971]
    level: advisory
    prompt: "A city, as JSON:\n"
    <<: &usual
      reply: {reasoning: Any city will do., content: &oslo '{"city": "Oslo"}'}
      unchecked: [reasoning, content]

  - id: raw-prompt-inside-reasoning
    why: The client rendered the prompt itself, and stopped inside reasoning.
    enable_thinking: true
    prompt: "${prompt}${begin}Any city"
    <<: *usual
    reply: {reasoning: " will do.", content: *oslo}

  - id: raw-prompt-past-closer
    why: The client rendered the prompt itself, with reasoning and its closer.
    enable_thinking: true
    prompt: "${prompt}${begin}Any city will do.${end}"
    <<: *usual

  - id: raw-completion-thinking-on
    why: The prompt holds no marker, and the request asks for thinking.
    level: advisory
    when: [undecided, switch]
    enable_thinking: true
    prompt: "A city, as JSON:\n"
    <<: *usual

  - id: raw-prompt-of-one-header
    why: The prompt's very first token starts the model's turn, and this model thinks by default.
    rare: true
    level: advisory
    when: [undecided]
    prompt: "${header}"
    <<: *usual

  - id: raw-prompt-of-the-opener
    why: The prompt's very first token opens reasoning.
    rare: true
    level: advisory
    when: [undecided, pair]
    prompt: "${begin}"
    <<: *usual
