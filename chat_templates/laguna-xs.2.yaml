# Thinking is off by default, and the prompt then ends with a closer that has no opener.
format: 1
name: laguna-xs.2
repository: poolside/Laguna-XS.2
switch: {argument: enable_thinking}
states: {on: open, off: closed, absent: closed, "null": closed}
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
