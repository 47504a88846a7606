# From vLLM's template for this model, where thinking is off by default.
format: 1
name: minicpm-v-4.5
evidence: port
repository: openbmb/MiniCPM-V-4_5
switch: {argument: enable_thinking}
states: {on: open, off: closed, absent: closed, "null": undecided}
opener: "<think>"
closer: "</think>"
tool_call: "<tool_call>"
turn_starts: ["<|im_start|>assistant"]
stop: ["<|im_end|>"]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "<|im_start|>", special: true}
  - {text: "<|im_end|>", special: true}
  - {text: "<tool_call>", special: false}
  - {text: "</tool_call>", special: false}
engines:
  vllm: [minicpmv]
tool_parsers: {vllm: hermes}
model_type: minicpmv
architecture: MiniCPMV
