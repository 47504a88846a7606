# It always reasons, and the prompt holds the opener.
format: 1
name: qwen3-thinking-2507
repository: Qwen/Qwen3-4B-Thinking-2507
states: {on: open, off: open, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
tool_call: "<tool_call>"
turn_starts: ["<|im_start|>assistant"]
stop: ["<|im_end|>", "<|endoftext|>"]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "<|im_start|>", special: true}
  - {text: "<|im_end|>", special: true}
  - {text: "<|endoftext|>", special: true}
  - {text: "<tool_call>", special: false}
  - {text: "</tool_call>", special: false}
  - {text: "<tool_response>", special: false}
  - {text: "</tool_response>", special: false}
engines:
  vllm: [deepseek_r1, qwen3]
  sglang: [qwen3-thinking]
tool_parsers: {vllm: hermes, sglang: qwen}
model_type: qwen3
architecture: Qwen3ForCausalLM
