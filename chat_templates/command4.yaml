# The answer is wrapped. The prompt opens reasoning, or closes it.
format: 1
name: command4
repository: CohereLabs/command-a-plus-05-2026-bf16
switch: {argument: reasoning}
states: {on: open, off: closed, absent: open, "null": closed}
opener: "<|START_THINKING|>"
closer: "<|END_THINKING|>"
wrapper: {begin: "<|START_TEXT|>", end: "<|END_TEXT|>", calls: instead}
tool_call: "<|START_ACTION|>"
turn_starts: ["<|START_OF_TURN_TOKEN|><|CHATBOT_TOKEN|>"]
bos: "<BOS_TOKEN>"
stop: ["<|END_OF_TURN_TOKEN|>"]
tokens:
  - {text: "<|START_THINKING|>"}
  - {text: "<|END_THINKING|>"}
  - {text: "<|START_TEXT|>"}
  - {text: "<|END_TEXT|>"}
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
engines: {vllm: [cohere_command4], sglang: [cohere_command4]}
tool_parsers: {vllm: cohere_command4, sglang: cohere_command4}
model_type: cohere2_vision
architecture: Cohere2VisionForConditionalGeneration
