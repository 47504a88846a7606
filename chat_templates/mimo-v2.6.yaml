# From an edited copy of the template. With thinking on, the model writes the opener itself.
format: 1
name: mimo-v2.6
evidence: port
repository: XiaomiMiMo/MiMo-V2.6-Flash-RL
switch: {argument: enable_thinking}
states: {on: undecided, off: closed, absent: undecided, "null": undecided}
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
advisory:
  thinking-by-default: &copy Only a copy of the template shows this default, and the engines disagree.
  tool-call-by-default: *copy
engines:
  vllm: [mimo]
  sglang: [mimo]
tool_parsers: {vllm: mimo, sglang: mimo}
model_type: mimo_v2
architecture: MiMoV2ForCausalLM
