# With thinking on, the prompt has no marker: the model writes the opener itself.
format: 1
name: dots3
repository: dots-studio/dots3-note-prev
switch: {argument: enable_thinking}
states: {on: undecided, off: closed, absent: undecided, "null": undecided}
opener: "<think>"
closer: "</think>"
tool_call: "<dots_function_call>"
turn_starts: ["<|assistant|>"]
stop: ["<|endofassistant|>"]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "<|assistant|>", special: true}
  - {text: "<|endofassistant|>", special: true}
engines:
  sglang: [dots]
tool_parsers: {sglang: dots}
model_type: dots3_note
architecture: Dots3NoteForCausalLM
