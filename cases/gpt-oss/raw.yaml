# Completions with no chat template.
format: 1
family: gpt-oss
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
    prompt: "<|start|>user<|message|>Name a city.<|end|><|start|>assistant<|channel|>analysis<|message|>Any city"
    output: ' will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}

  - id: raw-prompt-inside-reasoning-split
    why: The output goes on with the prompt's reasoning. Most engines do not split a completion.
    level: advisory
    enable_thinking: true
    prompt: "<|start|>user<|message|>Name a city.<|end|><|start|>assistant<|channel|>analysis<|message|>Any city"
    output: ' will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      reasoning: will do.
      content: '{"city": "Oslo"}'

  - id: raw-prompt-between-messages
    why: The client's prompt ends the reasoning message, so a header comes next and is on neither side.
    level: advisory
    enable_thinking: true
    prompt: "<|start|>user<|message|>Name a city.<|end|><|start|>assistant<|channel|>analysis<|message|>Any city will do.<|end|>"
    output: '<|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: raw-prompt-of-one-header
    why: The prompt's very first token starts the model's turn.
    level: advisory
    prompt: "<|start|>assistant"
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}

  - id: raw-prompt-past-closer
    why: The client rendered the prompt itself, with reasoning and its closer.
    enable_thinking: true
    prompt: "<|start|>user<|message|>Name a city.<|end|><|start|>assistant<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>"
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
