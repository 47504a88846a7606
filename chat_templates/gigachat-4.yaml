# ai-sage/GigaChat4-708B-A41B, from SGLang's `gigachat4` parsers: GigaChat 3.5's format, with a switch.
format: 1
name: gigachat-4
evidence: source
switch: {argument: reasoning}
states: {on: open, off: closed, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
tool_call: "<｜GCML｜tool_calls>"
turn_starts: ["assistant<|role_sep|>"]
stop: ["</s>"]
tokens:
  - {text: "<think>"}
  - {text: "</think>"}
  - {text: "</s>", special: true}
engines:
  sglang: [gigachat4]
tool_parsers: {sglang: gigachat4}
model_type: gigachat4
architecture: GigaChat4ForCausalLM
