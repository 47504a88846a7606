# The switch is an effort, and off by default. A prompt has no marker either way.
format: 1
name: mistral-medium-3.5
repository: mistralai/Mistral-Medium-3.5-128B
switch: {argument: reasoning_effort, on: high, off: none}
states: {on: undecided, off: closed, absent: closed, "null": closed}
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
architecture: Mistral3ForConditionalGeneration
