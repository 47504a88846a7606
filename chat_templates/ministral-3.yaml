# It has no switch, and its default system prompt quotes both markers.
format: 1
name: ministral-3
repository: mistralai/Ministral-3-14B-Reasoning-2512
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
  - {text: "[AVAILABLE_TOOLS]", special: true}
  - {text: "[/AVAILABLE_TOOLS]", special: true}
  - {text: "[TOOL_CALLS]", special: true}
  - {text: "[ARGS]", special: true}
  - {text: "[TOOL_RESULTS]", special: true}
  - {text: "[/TOOL_RESULTS]", special: true}
engines:
  vllm: [mistral]
tool_parsers: {vllm: mistral, sglang: mistral}
model_type: mistral3
architecture: Mistral3ForConditionalGeneration
