# Short completions with no chat template, for models that write the opener themselves.
format: 1
family: [qwen3, smollm3]
cases:
  - id: raw-completion-thinking-on
    why: The prompt holds no marker, and the request asks for thinking.
    level: advisory
    enable_thinking: true
    prompt: "A city, as JSON:\n"
    output: &thought "<think>\nAny city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect: &waits
      is_reasoning_end: false
      boundary: {after: "</think>"}

  - id: raw-prompt-of-one-header
    why: The prompt's very first token starts the model's turn, and this model thinks by default.
    level: advisory
    prompt: "<|im_start|>assistant\n"
    output: *thought
    expect: *waits

  - id: raw-prompt-of-the-opener
    why: The prompt's very first token opens reasoning.
    level: advisory
    prompt: "<think>\n"
    output: "Any city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect: *waits
