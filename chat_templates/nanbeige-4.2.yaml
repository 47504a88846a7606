# With thinking on, the prompt holds the opener.
format: 1
name: nanbeige-4.2
repository: Nanbeige/Nanbeige4.2-3B
switch: {argument: enable_thinking}
states: {on: open, off: closed, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
tool_call: "<tool_call>"
turn_starts: ["<|im_start|>assistant"]
stop: ["<|im_end|>"]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "<|im_start|>", special: true}
  - {text: "<|im_end|>", special: true}
  - {text: "<tool_call>", special: false}
  - {text: "</tool_call>", special: false}
engines:
  sglang: [nanbeige]
tool_parsers: {sglang: nanbeige}
model_type: nanbeige
architecture: NanbeigeForCausalLM
