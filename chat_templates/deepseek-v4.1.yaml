# As deepseek-v4, but it thinks by default, and its calls have other tags.
format: 1
name: deepseek-v4.1
repository: deepseek-ai/DeepSeek-V4.1-Flash-1017
switch: {argument: thinking}
states: {on: open, off: closed, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
tool_call: "<｜DSML｜ calls>"
turn_starts: ["<｜Assistant｜>"]
bos: "<｜begin▁of▁sentence｜>"
stop: ["<｜end▁of▁sentence｜>"]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "<｜begin▁of▁sentence｜>", special: true}
  - {text: "<｜end▁of▁sentence｜>", special: true}
  - {text: "<｜System｜>"}
  - {text: "<｜User｜>", special: false}
  - {text: "<｜Assistant｜>", special: false}
  - {text: "｜DSML｜", special: false}
engines:
  vllm: [deepseek_v41]
  sglang: [deepseek-v41]
tool_parsers: {vllm: deepseek_v41, sglang: deepseekv41}
model_type: deepseek_v41
architecture: DeepseekV41ForCausalLM
