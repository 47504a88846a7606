# Qwen4, from SGLang's `qwen4` parsers. The prompt opens reasoning, or holds an empty pair.
format: 1
name: qwen4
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
  - {text: "<|im_start|>", special: true}
  - {text: "<|im_end|>", special: true}
engines:
  vllm: [qwen4]
  sglang: [qwen4]
tool_parsers: {vllm: qwen4, sglang: qwen4}
model_type: qwen4
