# The answer is wrapped. Only the system prompt shows the mode.
# The template follows the one in Cohere's melody library; a checkpoint's own may differ.
format: 1
name: command3
repository: CohereLabs/command-a-reasoning-08-2025
switch: {argument: reasoning}
states: {on: undecided, off: closed, absent: undecided, "null": closed}
opener: "<|START_THINKING|>"
closer: "<|END_THINKING|>"
wrapper: {begin: "<|START_RESPONSE|>", end: "<|END_RESPONSE|>", calls: instead}
tool_call: "<|START_ACTION|>"
turn_starts: ["<|START_OF_TURN_TOKEN|><|CHATBOT_TOKEN|>"]
bos: "<BOS_TOKEN>"
stop: ["<|END_OF_TURN_TOKEN|>"]
tokens:
  - {text: "<|START_THINKING|>"}
  - {text: "<|END_THINKING|>"}
  - {text: "<|START_RESPONSE|>"}
  - {text: "<|END_RESPONSE|>"}
  - {text: "<|START_ACTION|>"}
  - {text: "<|END_ACTION|>"}
  - {text: "<|START_TOOL_RESULT|>"}
  - {text: "<|END_TOOL_RESULT|>"}
  - {text: "<|START_OF_TURN_TOKEN|>"}
  - {text: "<|SYSTEM_TOKEN|>"}
  - {text: "<|USER_TOKEN|>"}
  - {text: "<|CHATBOT_TOKEN|>"}
  - {text: "<BOS_TOKEN>", special: true}
  - {text: "<|END_OF_TURN_TOKEN|>", special: true}
engines: {vllm: [cohere_command3]}
tool_parsers: {vllm: cohere_command3}
model_type: cohere2
architecture: Cohere2ForCausalLM
