# Hcompany/Holo2-4B, from vLLM's `holo2` parser: DeepSeek-V3.1's switch, on by default. It has no tool parser.
format: 1
name: holo2
evidence: source
switch: {argument: thinking}
states: {on: open, off: closed, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
turn_starts: ["<|im_start|>assistant"]
stop: ["<|im_end|>"]
tokens:
  - {text: "<think>"}
  - {text: "</think>"}
  - {text: "<|im_start|>", special: true}
  - {text: "<|im_end|>", special: true}
engines:
  vllm: [holo2]
