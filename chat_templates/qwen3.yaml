# With thinking on, the prompt has no marker: the model writes the opener itself.
format: 1
name: qwen3
repository: Qwen/Qwen3-8B
switch: {argument: enable_thinking}
states: {on: undecided, off: closed, absent: undecided, "null": undecided}
opener: "<think>"
closer: "</think>"
tool_call: "<tool_call>"
turn_starts: ["<|im_start|>assistant"]
stop: ["<|im_end|>", "<|endoftext|>"]
tokens:
  - {text: "<think>", special: false, id: 151667}
  - {text: "</think>", special: false, id: 151668}
  - {text: "<|im_start|>", special: true, id: 151644}
  - {text: "<|im_end|>", special: true, id: 151645}
  - {text: "<|endoftext|>", special: true, id: 151643}
  - {text: "<tool_call>", special: false, id: 151657}
  - {text: "</tool_call>", special: false, id: 151658}
  - {text: "<tool_response>", special: false, id: 151665}
  - {text: "</tool_response>", special: false, id: 151666}
engines:
  vllm: [qwen3]
  sglang: [qwen3]
tool_parsers: {vllm: hermes, sglang: qwen}
model_type: qwen3
architecture: Qwen3ForCausalLM
