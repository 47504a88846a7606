# Zyphra/ZAYA1-8B, from vLLM's `zaya` parsers: Qwen3.5's format, with another tag around a call.
format: 1
name: zaya1
evidence: source
switch: {argument: enable_thinking}
states: {on: open, off: closed, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
tool_call: "<zyphra_tool_call>"
turn_starts: ["<|im_start|>assistant"]
stop: ["<|im_end|>"]
tokens:
  - {text: "<think>"}
  - {text: "</think>"}
  - {text: "<zyphra_tool_call>"}
  - {text: "</zyphra_tool_call>"}
  - {text: "<|im_start|>", special: true}
  - {text: "<|im_end|>", special: true}
engines:
  vllm: [zaya]
tool_parsers: {vllm: zaya}
model_type: zaya
architecture: ZayaForCausalLM
