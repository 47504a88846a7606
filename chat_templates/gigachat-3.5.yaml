# From the instruct model's template, with `reasoning` set. The tags of a call are plain text.
format: 1
name: gigachat-3.5
evidence: port
repository: ai-sage/GigaChat3.5-432B-A28B-Reasoning
states: {on: open, off: open, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
tool_call: "<｜GCML｜tool_calls>"
turn_starts: ["assistant<|role_sep|>"]
bos: "<s>"
stop: ["</s>"]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "<s>", special: true}
  - {text: "</s>", special: true}
engines:
  sglang: [gigachat35]
tool_parsers: {sglang: gigachat35}
model_type: gigachat3_5
architecture: GigaChat35ForCausalLM
