# The switch is a mode. Left out, the model decides.
format: 1
name: minimax-m3
repository: MiniMaxAI/MiniMax-M3
switch: {argument: thinking_mode, on: enabled, off: disabled}
states: {on: open, off: closed, absent: undecided, "null": undecided}
opener: "<mm:think>"
closer: "</mm:think>"
tool_call: "]<]minimax[>[<tool_call>"
turn_starts: ["]~b]ai"]
stop: ["[e~["]
tokens:
  - {text: "<mm:think>"}
  - {text: "</mm:think>"}
  - {text: "]<]minimax[>["}
  - {text: "]~!b[", special: true}
  - {text: "]~b]", special: true}
  - {text: "[e~[", special: true}
optional_reasoning: true
engines: {vllm: [minimax_m3], sglang: [minimax-m3]}
tool_parsers: {vllm: minimax_m3, sglang: minimax-m3}
model_type: minimax_m3_vl
architecture: MiniMaxM3SparseForConditionalGeneration
