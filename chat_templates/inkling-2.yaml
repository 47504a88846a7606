# As inkling, but the prompt ends with the last message, so each header is the model's to write.
format: 1
name: inkling-2
repository: thinkingmachines/Inkling-2-Small
states: {on: undecided, off: undecided, absent: undecided, "null": undecided}
opener: "<|message_model|><|content_thinking|>"
closer: "<|message_model|><|content_text|>"
bridge: "<|end_message|>"
trailer: "<|end_message|>"
tool_call: "<|content_invoke_tool_json|>"
turn_starts: ["<|end_message|>"]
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
  - {text: "<|content_tool_error|>", special: true}
  - {text: "<|content_xml|>", special: true}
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
  "<|content_tool_error|>": 200022
  "<|content_xml|>": 200024
  "<|content_invoke_tool_json|>": 200049
  "<|content_invoke_tool_text|>": 200057
advisory:
  continued-answer-on: &encoded An engine's own encoder may continue a message in another way.
  continued-without-reasoning-on: *encoded
engines: {sglang: [inkling]}
tool_parsers: {sglang: inkling2}
# With its architecture, SGLang would make the prompt itself, for which it wants the real tokenizer.
