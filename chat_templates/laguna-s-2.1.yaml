# Thinking is on by default. Off is a closer with no opener.
format: 1
name: laguna-s-2.1
repository: poolside/Laguna-S-2.1
switch: {argument: enable_thinking}
states: {on: open, off: closed, absent: open, "null": closed}
opener: "<think>"
closer: "</think>"
tool_call: "<tool_call>"
turn_starts: ["<assistant>"]
bos: "〈|EOS|〉"
stop: ["</assistant>", "〈|EOS|〉"]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "〈|EOS|〉", special: true}
  - {text: "<assistant>", special: true}
  - {text: "</assistant>", special: true}
  - {text: "<tool_call>", special: false}
  - {text: "</tool_call>", special: false}
engines:
  vllm: [poolside_v1]
  sglang: [poolside_v1]
tool_parsers: {vllm: poolside_v1, sglang: poolside_v1}
model_type: laguna
architecture: LagunaForCausalLM
