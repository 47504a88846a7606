# It always reasons, and the prompt holds the opener.
format: 1
name: deepseek-r1
repository: deepseek-ai/DeepSeek-R1
states: {on: open, off: open, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
spacing: {after_opener: "\n", before_closer: "\n", after_closer: "\n\n"}
tool_call: "<｜tool▁calls▁begin｜>"
turn_starts: ["<｜Assistant｜>", "<｜tool▁outputs▁end｜>"]
bos: "<｜begin▁of▁sentence｜>"
stop: ["<｜end▁of▁sentence｜>"]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "<｜begin▁of▁sentence｜>", special: true}
  - {text: "<｜end▁of▁sentence｜>", special: true}
  - {text: "<｜User｜>", special: false}
  - {text: "<｜Assistant｜>", special: false}
  - {text: "<｜tool▁calls▁begin｜>", special: false}
  - {text: "<｜tool▁calls▁end｜>", special: false}
  - {text: "<｜tool▁call▁begin｜>", special: false}
  - {text: "<｜tool▁call▁end｜>", special: false}
  - {text: "<｜tool▁sep｜>", special: false}
  - {text: "<｜tool▁output▁begin｜>", special: false}
  - {text: "<｜tool▁output▁end｜>", special: false}
  - {text: "<｜tool▁outputs▁begin｜>", special: false}
  - {text: "<｜tool▁outputs▁end｜>", special: false}
engines:
  vllm: [deepseek_r1]
  sglang: [deepseek-r1]
tool_parsers: {vllm: deepseek_v3, sglang: deepseekv3}
model_type: deepseek_v3
architecture: DeepseekV3ForCausalLM
