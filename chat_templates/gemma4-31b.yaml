# As gemma4, but thinking off ends the prompt with an empty block.
format: 1
name: gemma4-31b
repository: google/gemma-4-31B-it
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
  - {text: "<|channel>", special: true, visible_in_gguf: true}
  - {text: "<channel|>", special: true, visible_in_gguf: true}
  - {text: "<|think|>", special: true}
  - {text: "<|turn>", special: true}
  - {text: "<turn|>", special: true}
  - {text: "<bos>", special: true}
  - {text: "<eos>", special: true}
  - {text: "<|tool>", special: true}
  - {text: "<tool|>", special: true}
  - {text: "<|tool_call>", special: true, visible_in_gguf: true}
  - {text: "<tool_call|>", special: true, visible_in_gguf: true}
  - {text: "<|tool_response>", special: true, visible_in_gguf: true}
  - {text: "<tool_response|>", special: true, visible_in_gguf: true}
  - {text: "<|\"|>", special: true, visible_in_gguf: true}
engines:
  vllm: [gemma4]
  sglang: [gemma4]
  ollama: [gemma4]
renderers: {ollama: gemma4-large}
tool_parsers: {vllm: gemma4, sglang: gemma4}
model_type: gemma4
architecture: Gemma4ForConditionalGeneration
