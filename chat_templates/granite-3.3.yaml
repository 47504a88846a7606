# The markers are plain text, and only an answer that follows reasoning is wrapped. Off is the default.
format: 1
name: granite-3.3
repository: ibm-granite/granite-3.3-2b-instruct
switch: {argument: thinking}
states: {on: undecided, off: closed, absent: closed, "null": closed}
opener: "<think>"
closer: "</think>"
wrapper: {begin: "<response>", end: "</response>", after_reasoning_only: true}
turn_starts: ["<|start_of_role|>assistant<|end_of_role|>"]
stop: ["<|end_of_text|>"]
tokens:
  - {text: "<|start_of_role|>", special: true}
  - {text: "<|end_of_role|>", special: true}
  - {text: "<|end_of_text|>", special: true}
advisory:
  system-prompt-on: &dropped With a system message or tools, the template does not ask for reasoning.
  system-quotes-closer-on: *dropped
  third-turn-on: *dropped
  tools-offered-on: *dropped
  after-tool-result-on: *dropped
  tool-result-quotes-closer-on: *dropped
model_type: granite
architecture: GraniteForCausalLM
