# With thinking on, the prompt holds the opener. Null turns thinking off.
format: 1
name: iquest-q1
repository: IQuestLab/IQuest-Q1
switch: {argument: enable_thinking}
states: {on: open, off: closed, absent: open, "null": closed}
opener: "<think>"
closer: "</think>"
tool_call: "<iquest_tool_call>"
turn_starts: ["<|iquest_assistant|>"]
stop: ["<|iquest_end|>"]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "<|iquest_assistant|>", special: true}
  - {text: "<|iquest_end|>", special: true}
  - {text: "<iquest_tool_call>", special: false}
  - {text: "</iquest_tool_call>", special: false}
engines:
  sglang: [iquest_q1]
tool_parsers: {sglang: iquest_q1}
model_type: iquest_q1
architecture: IQuestQ1ForCausalLM
