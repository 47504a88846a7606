# Completions with no chat template.
format: 1
family: [gemma4, gemma4-31b]
cases:
  - id: raw-completion
    why: No template was applied, so the model is unlikely to write a closer. Some engines wait for one.
    refs: [vllm-project/vllm#57726, sgl-project/sglang#11971]
    level: advisory
    prompt: "A city, as JSON:\n"
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt

  - id: raw-prompt-inside-reasoning
    why: The client rendered the prompt itself, and stopped inside reasoning.
    enable_thinking: true
    prompt: "<|turn>user\nName a city.<turn|>\n<|turn>model\n<|channel>thought\nAny city"
    output: ' will do.<channel|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<channel|>"}

  - id: raw-prompt-past-closer
    why: The client rendered the prompt itself, with reasoning and its closer.
    enable_thinking: true
    prompt: "<|turn>user\nName a city.<turn|>\n<|turn>model\n<|channel>thought\nAny city will do.<channel|>"
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
