# Thinking is off by default, and the prompt then ends with a closer that has no opener.
format: 1
name: deepseek-v3.1
repository: deepseek-ai/DeepSeek-V3.1
switch: {argument: thinking}
states: {on: open, off: closed, absent: closed, "null": closed}
opener: "<think>"
closer: "</think>"
spacing: {after_opener: "\n", before_closer: "\n", after_closer: "\n\n"}
tool_call: "<｜tool▁calls▁begin｜>"
turn_starts: ["<｜Assistant｜>", "<｜tool▁output▁end｜>"]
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
engines:
  vllm: [deepseek_v3]
  sglang: [deepseek-v3]
tool_parsers: {vllm: deepseek_v31, sglang: deepseekv31}
model_type: deepseek_v3
architecture: DeepseekV3ForCausalLM
