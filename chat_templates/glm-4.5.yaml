# With thinking on, the model writes a line break and the opener itself. It stops at the next role's token.
format: 1
name: glm-4.5
repository: zai-org/GLM-4.5
switch: {argument: enable_thinking}
states: {on: undecided, off: closed, absent: undecided, "null": closed}
opener: "<think>"
closer: "</think>"
tool_call: "<tool_call>"
turn_starts: ["<|assistant|>"]
stop: ["<|user|>", "<|observation|>", "<|endoftext|>"]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "[gMASK]", special: true}
  - {text: "<sop>", special: true}
  - {text: "<|system|>", special: true}
  - {text: "<|assistant|>", special: true}
  - {text: "<|user|>", special: true}
  - {text: "<|observation|>", special: true}
  - {text: "<|endoftext|>", special: true}
  - {text: "<tool_call>", special: false}
  - {text: "</tool_call>", special: false}
  - {text: "<arg_key>", special: false}
  - {text: "</arg_key>", special: false}
  - {text: "<arg_value>", special: false}
  - {text: "</arg_value>", special: false}
engines:
  vllm: [glm45]
  sglang: [glm45]
tool_parsers: {vllm: glm45, sglang: glm}
model_type: glm4_moe
architecture: Glm4MoeForCausalLM
