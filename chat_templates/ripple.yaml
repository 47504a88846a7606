# ricursiveAI/Ripple-65B-Preview, from vLLM's `ripple` parsers. The model decides whether to reason. The markers are plain text.
format: 1
name: ripple
evidence: source
states: {on: undecided, off: undecided, absent: undecided, "null": undecided}
opener: "<think>"
closer: "</think>"
tool_call: "<tool_call>"
turn_starts: ["<|im_start|>assistant"]
stop: ["<|im_end|>"]
tokens:
  - {text: "<|im_start|>", special: true}
  - {text: "<|im_end|>", special: true}
engines:
  vllm: [ripple]
tool_parsers: {vllm: ripple}
