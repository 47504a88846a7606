# ibm-granite/granite-4.2-8b, from both engines' `granite_thinking_parser`, which give it Nemotron 3's format.
format: 1
name: granite-4.2
evidence: source
template: nemotron-v3.jinja
switch: {argument: enable_thinking}
states: {on: open, off: closed, absent: open, "null": closed}
opener: "<think>"
closer: "</think>"
spacing: {after_opener: "\n", before_closer: "\n", after_closer: "\n"}
tool_call: "<tool_call>"
turn_starts: ["<|im_start|>assistant"]
stop: ["<|im_end|>"]
tokens:
  - {text: "<think>"}
  - {text: "</think>"}
  - {text: "<tool_call>"}
  - {text: "</tool_call>"}
  - {text: "<|im_start|>", special: true}
  - {text: "<|im_end|>", special: true}
engines:
  vllm: [granite_thinking_parser]
  sglang: [granite_thinking_parser]
tool_parsers: {vllm: granite_toolcall_parser, sglang: granite_toolcall_parser}
model_type: granite
architecture: GraniteForCausalLM
