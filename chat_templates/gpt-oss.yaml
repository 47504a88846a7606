# It always may reason. The markers are channel headers, several tokens each.
format: 1
name: gpt-oss
repository: openai/gpt-oss-20b
states: {on: undecided, off: undecided, absent: undecided, "null": undecided}
opener: "<|channel|>analysis<|message|>"
closer: "<|channel|>final<|message|>"
other_closers:
  - "<|channel|>final <|constrain|>json<|message|>"
  - "<|channel|>final<|constrain|>json<|message|>"
bridge: "<|end|><|start|>assistant"
tool_call: "to=functions."
turn_starts: ["<|start|>assistant"]
stop: ["<|return|>", "<|call|>"]
tokens:
  - {text: "<|start|>", special: true, id: 200006}
  - {text: "<|channel|>", special: true, id: 200005}
  - {text: "<|message|>", special: true, id: 200008}
  - {text: "<|end|>", special: true, id: 200007}
  - {text: "<|constrain|>", special: true, id: 200003}
  - {text: "<|return|>", special: true, id: 200002}
  - {text: "<|call|>", special: true, id: 200012}
merges: ["commentary"]
engines:
  vllm: [openai_gptoss]
  sglang: [gpt-oss]
tool_parsers: {vllm: openai, sglang: gpt-oss}
model_type: gpt_oss
architecture: GptOssForCausalLM
