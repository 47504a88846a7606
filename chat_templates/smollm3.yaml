# The default system prompt quotes both markers. Null turns thinking off.
format: 1
name: smollm3
repository: HuggingFaceTB/SmolLM3-3B
switch: {argument: enable_thinking}
states: {on: undecided, off: closed, absent: undecided, "null": closed}
opener: "<think>"
closer: "</think>"
spacing: {after_opener: "\n", before_closer: "\n", after_closer: "\n\n"}
tool_call: "<tool_call>"
call_syntax: "<tool_call>\n{\"name\": \"${name}\", \"arguments\": ${arguments}}\n</tool_call>"
turn_starts: ["<|im_start|>assistant"]
stop: ["<|im_end|>"]
tokens:
  - {text: "<think>", special: false, id: 128002}
  - {text: "</think>", special: false, id: 128003}
  - {text: "<|im_start|>", special: true, id: 128011}
  - {text: "<|im_end|>", special: true, id: 128012}
  - {text: "<tool_call>", special: false, id: 128015}
  - {text: "</tool_call>", special: false, id: 128016}
engines:
  vllm: [qwen3]
  sglang: [qwen3]
tool_parsers: {vllm: hermes, sglang: qwen}
model_type: smollm3
architecture: SmolLM3ForCausalLM
