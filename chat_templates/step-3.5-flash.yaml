# There is no switch, and the prompt always holds the opener.
format: 1
name: step-3.5-flash
repository: stepfun-ai/Step-3.5-Flash
states: {on: open, off: open, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
tool_call: "<tool_call>"
turn_starts: ["<|im_start|>assistant"]
bos: "<｜begin▁of▁sentence｜>"
stop: ["<|im_end|>"]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "<｜begin▁of▁sentence｜>", special: true}
  - {text: "<|im_start|>", special: true}
  - {text: "<|im_end|>", special: true}
  - {text: "<tool_call>", special: false}
  - {text: "</tool_call>", special: false}
engines:
  vllm: [step3p5]
  sglang: [step3p5]
tool_parsers: {vllm: step3p5, sglang: step3p5}
model_type: step3p5
architecture: Step3p5ForCausalLM
