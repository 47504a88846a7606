# There is no switch: the model decides whether to reason.
format: 1
name: flint
repository: RecursiveSI/flint
states: {on: undecided, off: undecided, absent: undecided, "null": undecided}
opener: "<think>"
closer: "</think>"
tool_call: "<tool_call>"
turn_starts: ["<|assistant|>"]
stop: ["<|user|>", "<|observation|>", "<|end_of_text|>"]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "<|system|>", special: true}
  - {text: "<|assistant|>", special: true}
  - {text: "<|user|>", special: true}
  - {text: "<|observation|>", special: true}
  - {text: "<|end_of_text|>", special: true}
optional_reasoning: true
engines:
  sglang: [flint]
tool_parsers: {sglang: flint}
model_type: flint
architecture: FlintForCausalLM
