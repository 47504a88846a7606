# XingChen-AGI/Xing4.0-29B-A4B, from SGLang's `xing4_0` parsers. Off is a bare closer.
format: 1
name: xing4
evidence: source
switch: {argument: enable_thinking}
states: {on: open, off: closed, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
tool_call: "<tool_call>"
turn_starts: ["<|im_start|>assistant"]
stop: ["<|im_end|>"]
tokens:
  - {text: "<think>"}
  - {text: "</think>"}
  - {text: "<tool_call>"}
  - {text: "</tool_call>"}
  - {text: "<param_key>"}
  - {text: "</param_key>"}
  - {text: "<param_value>"}
  - {text: "</param_value>"}
  - {text: "<|im_start|>", special: true}
  - {text: "<|im_end|>", special: true}
engines:
  sglang: [xing4_0]
tool_parsers: {sglang: xing4_0}
model_type: xing4_0
architecture: Xing4_0ForCausalLM
