# A prompt has no marker, with thinking on or off. Off is the default.
format: 1
name: apertus
repository: swiss-ai/Apertus-8B-Instruct-2509
switch: {argument: enable_thinking}
states: {on: undecided, off: closed, absent: closed, "null": closed}
opener: "<|inner_prefix|>"
closer: "<|inner_suffix|>"
tool_call: "<|tools_prefix|>"
turn_starts: ["<|assistant_start|>"]
bos: "<s>"
stop: ["<|assistant_end|>", "</s>"]
tokens:
  - {text: "<|inner_prefix|>", special: true}
  - {text: "<|inner_suffix|>", special: true}
  - {text: "<s>", special: true}
  - {text: "</s>", special: true}
  - {text: "<|system_start|>", special: true}
  - {text: "<|system_end|>", special: true}
  - {text: "<|developer_start|>", special: true}
  - {text: "<|developer_end|>", special: true}
  - {text: "<|user_start|>", special: true}
  - {text: "<|user_end|>", special: true}
  - {text: "<|assistant_start|>", special: true}
  - {text: "<|assistant_end|>", special: true}
  - {text: "<|tools_prefix|>", special: true}
  - {text: "<|tools_suffix|>", special: true}
engines: {sglang: [apertus2509]}
tool_parsers: {sglang: apertus2509}
model_type: apertus
architecture: ApertusForCausalLM
