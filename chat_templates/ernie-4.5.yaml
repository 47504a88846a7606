# baidu/ERNIE-4.5-21B-A3B-Thinking, from vLLM's `ernie45` parsers. It always reasons, and may leave the wrapper out.
format: 1
name: ernie-4.5
evidence: source
states: {on: open, off: open, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
spacing: {after_opener: "\n", before_closer: "\n", after_closer: "\n\n"}
wrapper: {begin: "<response>\n", end: "\n</response>"}
tool_call: "<tool_call>"
turn_starts: ["<|im_start|>assistant"]
stop: ["<|im_end|>"]
tokens:
  - {text: "<think>"}
  - {text: "</think>"}
  - {text: "<response>"}
  - {text: "</response>"}
  - {text: "<tool_call>"}
  - {text: "</tool_call>"}
  - {text: "<|im_start|>", special: true}
  - {text: "<|im_end|>", special: true}
engines:
  vllm: [ernie45]
tool_parsers: {vllm: ernie45}
model_type: ernie4_5_moe
architecture: Ernie4_5_MoeForCausalLM
