# Completions with no chat template.
format: 1
family: [qwen3, nemotron-v3, qwen3-thinking-2507, qwen3.5, qwen3.8, smollm3]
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
    prompt: "<|im_start|>user\nName a city.<|im_end|>\n<|im_start|>assistant\n<think>\nAny city"
    output: " will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}

  - id: raw-prompt-past-closer
    why: The client rendered the prompt itself, with reasoning and its closer.
    enable_thinking: true
    prompt: "<|im_start|>user\nName a city.<|im_end|>\n<|im_start|>assistant\n<think>\nAny city will do.\n</think>\n\n"
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
