# There is no switch, and the model writes the opener itself. The real tokenizer is remote code.
format: 1
name: kimi-k2-thinking
repository: moonshotai/Kimi-K2-Thinking
states: {on: undecided, off: undecided, absent: undecided, "null": undecided}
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
advisory:
  budget-not-spent: An engine may mask the opener here, and the model may well reason without it.
engines:
  vllm: [kimi_k2]
  sglang: [kimi_k2]
tool_parsers: {vllm: kimi_k2, sglang: kimi_k2}
model_type: kimi_k2
architecture: DeepseekV3ForCausalLM
