# A first-turn prompt has no marker, with thinking on or off. Off is the default.
format: 1
name: gemma4
repository: google/gemma-4-E4B-it
switch: {argument: enable_thinking}
states: {on: undecided, off: closed, absent: closed, "null": closed}
opener: "<|channel>thought\n"
closer: "<channel|>"
spacing: {before_closer: ""}
tool_call: "<|tool_call>"
turn_starts: ["<|turn>model", "<tool_response|>"]
bos: "<bos>"
stop: ["<turn|>", "<eos>", "<|tool_response>"]
tokens:
  - {text: "<|channel>", special: true, id: 100, visible_in_gguf: true}
  - {text: "<channel|>", special: true, id: 101, visible_in_gguf: true}
  - {text: "<|think|>", special: true, id: 98}
  - {text: "<|turn>", special: true, id: 105}
  - {text: "<turn|>", special: true, id: 106}
  - {text: "<bos>", special: true, id: 2}
  - {text: "<eos>", special: true, id: 1}
  - {text: "<|tool>", special: true, id: 46}
  - {text: "<tool|>", special: true, id: 47}
  - {text: "<|tool_call>", special: true, id: 48, visible_in_gguf: true}
  - {text: "<tool_call|>", special: true, id: 49, visible_in_gguf: true}
  - {text: "<|tool_response>", special: true, id: 50, visible_in_gguf: true}
  - {text: "<tool_response|>", special: true, id: 51, visible_in_gguf: true}
  - {text: "<|\"|>", special: true, id: 52, visible_in_gguf: true}
engines:
  vllm: [gemma4]
  sglang: [gemma4]
  ollama: [gemma4]
tool_parsers: {vllm: gemma4, sglang: gemma4}
model_type: gemma4
architecture: Gemma4ForConditionalGeneration
