# With thinking on, the prompt holds the opener. Null turns thinking off.
format: 1
name: ling-3.0
repository: inclusionAI/Ling-3.0-flash
switch: {argument: enable_thinking}
states: {on: open, off: closed, absent: open, "null": closed}
opener: "<think>"
closer: "</think>"
tool_call: "<tool_call>"
turn_starts: ["<role>ASSISTANT</role>"]
stop: ["<|role_end|>"]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "<role>", special: true}
  - {text: "</role>", special: true}
  - {text: "<|role_end|>", special: true}
  - {text: "<tool_call>", special: false}
  - {text: "</tool_call>", special: false}
engines:
  vllm: [ling3]
  sglang: [ling3]
tool_parsers: {vllm: ling3, sglang: ling3}
model_type: bailing_hybrid
architecture: BailingMoeV3ForCausalLM
