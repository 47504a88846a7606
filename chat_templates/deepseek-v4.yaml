# From llama.cpp's port of the publisher's encoder, where thinking is off by default.
# The engines have encoders of their own, and vLLM's thinks by default.
format: 1
name: deepseek-v4
evidence: port
repository: deepseek-ai/DeepSeek-V4-Flash
switch: {argument: thinking}
states: {on: open, off: closed, absent: closed, "null": closed}
opener: "<think>"
closer: "</think>"
tool_call: "<｜DSML｜tool_calls>"
turn_starts: ["<｜Assistant｜>"]
bos: "<｜begin▁of▁sentence｜>"
stop: ["<｜end▁of▁sentence｜>"]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "<｜begin▁of▁sentence｜>", special: true}
  - {text: "<｜end▁of▁sentence｜>", special: true}
  - {text: "<｜User｜>", special: false}
  - {text: "<｜Assistant｜>", special: false}
  - {text: "｜DSML｜", special: false}
engines:
  vllm: [deepseek_v4]
  sglang: [deepseek-v4]
tool_parsers: {vllm: deepseek_v4, sglang: deepseekv4}
model_type: deepseek_v4
architecture: DeepseekV4ForCausalLM
