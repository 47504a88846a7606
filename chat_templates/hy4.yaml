# tencent/Hy4-preview, from vLLM's `hy_v4` parsers, which find the tags' suffix in the vocabulary. This one is Hy3's.
format: 1
name: hy4
evidence: source
switch: {argument: reasoning_effort, on: high, off: no_think}
states: {on: open, off: closed, absent: open, "null": open}
opener: "<think:opensource>"
closer: "</think:opensource>"
tool_call: "<tool_calls:opensource>"
turn_starts: ["<|im_start|>assistant"]
stop: ["<|im_end|>"]
tokens:
  - {text: "<think:opensource>"}
  - {text: "</think:opensource>"}
  - {text: "<tool_calls:opensource>"}
  - {text: "</tool_calls:opensource>"}
  - {text: "<tool_call:opensource>"}
  - {text: "</tool_call:opensource>"}
  - {text: "<arg_key:opensource>"}
  - {text: "</arg_key:opensource>"}
  - {text: "<arg_value:opensource>"}
  - {text: "</arg_value:opensource>"}
  - {text: "<|im_start|>", special: true}
  - {text: "<|im_end|>", special: true}
engines:
  vllm: [hy_v4]
tool_parsers: {vllm: hy_v4}
model_type: hy_v4
architecture: HYV4ForCausalLM
