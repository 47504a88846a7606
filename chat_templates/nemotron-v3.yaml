# With thinking on, the prompt holds the opener. Null turns thinking off.
format: 1
name: nemotron-v3
repository: nvidia/NVIDIA-Nemotron-3-Nano-30B-A3B-BF16
switch: {argument: enable_thinking}
states: {on: open, off: closed, absent: open, "null": closed}
opener: "<think>"
closer: "</think>"
spacing: {after_opener: "\n", before_closer: "\n", after_closer: "\n\n"}
tool_call: "<tool_call>"
turn_starts: ["<|im_start|>assistant"]
stop: ["<|im_end|>", "</s>"]
tokens:
  - {text: "<think>", special: false, id: 12}
  - {text: "</think>", special: false, id: 13}
  - {text: "<|im_start|>", special: true, id: 10}
  - {text: "<|im_end|>", special: true, id: 11}
  - {text: "</s>", special: true, id: 2}
  - {text: "<tool_call>", special: false, id: 14}
  - {text: "</tool_call>", special: false, id: 15}
  - {text: "<tool_response>", special: false, id: 16}
  - {text: "</tool_response>", special: false, id: 17}
engines:
  vllm: [nemotron_v3]
  sglang: [nemotron_3]
  ollama: [nemotron-3-nano]
tool_parsers: {vllm: qwen3_coder, sglang: qwen3_coder}
model_type: nemotron_h
architecture: NemotronHForCausalLM
