# It always may reason: the effort goes from low to high.
format: 1
name: mistral-large-4
repository: mistralai/Mistral-Large-4-1T-A52B
states: {on: undecided, off: undecided, absent: undecided, "null": undecided}
opener: "[THINK]"
closer: "[/THINK]"
tool_call: "[TOOL_CALLS]"
turn_starts: ["[/INST]", "[/TOOL_RESULTS]"]
bos: "<s>"
stop: ["</s>"]
tokens:
  - {text: "[THINK]", special: true}
  - {text: "[/THINK]", special: true}
  - {text: "<s>", special: true}
  - {text: "</s>", special: true}
  - {text: "[INST]", special: true}
  - {text: "[/INST]", special: true}
  - {text: "[SYSTEM_PROMPT]", special: true}
  - {text: "[/SYSTEM_PROMPT]", special: true}
  - {text: "[MODEL_SETTINGS]", special: true}
  - {text: "[/MODEL_SETTINGS]", special: true}
  - {text: "[AVAILABLE_TOOLS]", special: true}
  - {text: "[/AVAILABLE_TOOLS]", special: true}
  - {text: "[TOOL_RESULTS]", special: true}
  - {text: "[/TOOL_RESULTS]", special: true}
  - {text: "[TOOL_CALLS]", special: true}
  - {text: "[ARGS]", special: true}
engines: {sglang: [mistral]}
tool_parsers: {sglang: mistral}
model_type: mistral3
architecture: MistralLarge4ForCausalLM
