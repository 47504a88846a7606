# Reasoning and the answer are messages. An effort says how much it reasons; the answer always needs its header.
format: 1
name: inkling
repository: thinkingmachines/Inkling
states: {on: undecided, off: undecided, absent: undecided, "null": undecided}
opener: "<|content_thinking|>"
closer: "<|content_text|>"
bridge: "<|end_message|><|message_model|>"
trailer: "<|end_message|>"
tool_call: "<|content_invoke_tool_json|>"
turn_starts: ["<|message_model|>"]
stop: ["<|content_model_end_sampling|>"]
tokens:
  - {text: "<|endoftext|>", special: true}
  - {text: "<|message_user|>", special: true}
  - {text: "<|message_model|>", special: true}
  - {text: "<|message_system|>", special: true}
  - {text: "<|message_tool|>", special: true}
  - {text: "<|content_text|>", special: true}
  - {text: "<|content_image|>", special: true}
  - {text: "<|content_model_end_sampling|>", special: true}
  - {text: "<|content_thinking|>", special: true}
  - {text: "<|end_message|>", special: true}
  - {text: "<|content_audio_input|>", special: true}
  - {text: "<|content_tool_error|>", special: true}
  - {text: "<|content_xml|>", special: true}
  - {text: "<|audio_end|>", special: true}
  - {text: "<|content_invoke_tool_json|>", special: true}
  - {text: "<|content_invoke_tool_text|>", special: true}
fixed_ids:
  "<|endoftext|>": 199999
  "<|message_user|>": 200000
  "<|message_model|>": 200001
  "<|message_system|>": 200002
  "<|message_tool|>": 200003
  "<|content_text|>": 200004
  "<|content_image|>": 200005
  "<|content_model_end_sampling|>": 200006
  "<|content_thinking|>": 200008
  "<|end_message|>": 200010
  "<|content_audio_input|>": 200020
  "<|content_tool_error|>": 200022
  "<|content_xml|>": 200024
  "<|audio_end|>": 200043
  "<|content_invoke_tool_json|>": 200049
  "<|content_invoke_tool_text|>": 200057
engines: {vllm: [inkling]}
tool_parsers: {vllm: inkling}
model_type: inkling_mm_model
architecture: InklingForConditionalGeneration
