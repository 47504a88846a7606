# There is no switch, and the prompt always holds the opener.
format: 1
name: minimax-m2
repository: MiniMaxAI/MiniMax-M2
states: {on: open, off: open, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
tool_call: "<minimax:tool_call>"
turn_starts: ["]~b]ai"]
bos: "]~!b["
stop: ["[e~["]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "]~!b[", special: true}
  - {text: "]~b]", special: true}
  - {text: "[e~[", special: true}
  - {text: "<minimax:tool_call>", special: false}
  - {text: "</minimax:tool_call>", special: false}
engines:
  vllm: [minimax_m2, minimax_m2_append_think]
  sglang: [minimax, minimax-append-think]
unsplit: [minimax_m2_append_think, minimax-append-think]
tool_parsers: {vllm: minimax_m2, sglang: minimax-m2}
model_type: minimax_m2
architecture: MiniMaxM2ForCausalLM
