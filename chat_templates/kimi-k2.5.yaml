# The switch is `thinking`. The real tokenizer is remote code.
format: 1
name: kimi-k2.5
repository: moonshotai/Kimi-K2.5
switch: {argument: thinking}
states: {on: open, off: closed, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
tool_call: "<|tool_calls_section_begin|>"
turn_starts: ["<|im_assistant|>assistant<|im_middle|>"]
stop: ["<|im_end|>"]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "<|im_system|>", special: true}
  - {text: "<|im_user|>", special: true}
  - {text: "<|im_assistant|>", special: true}
  - {text: "<|im_middle|>", special: true}
  - {text: "<|im_end|>", special: true}
  - {text: "<|tool_calls_section_begin|>", special: false}
  - {text: "<|tool_calls_section_end|>", special: false}
  - {text: "<|tool_call_begin|>", special: false}
  - {text: "<|tool_call_argument_begin|>", special: false}
  - {text: "<|tool_call_end|>", special: false}
engines:
  vllm: [kimi_k2]
  sglang: [kimi_k2]
tool_parsers: {vllm: kimi_k2, sglang: kimi_k2}
model_type: kimi_k25
architecture: KimiK25ForConditionalGeneration
