# Baidu's ERNIE 5.5 Flash, from SGLang's `ernie55` parsers. Its own tokenizer makes the prompt in code.
format: 1
name: ernie-5.5
evidence: source
switch: {argument: enable_thinking}
states: {on: open, off: closed, absent: open, "null": open}
opener: "<ernie:think>"
closer: "</ernie:think>"
tool_call: "<ernie:tool_call>"
turn_starts: ["<|ernie:im_start|>assistant"]
stop: ["<|ernie:im_end|>"]
tokens:
  - {text: "<ernie:think>"}
  - {text: "</ernie:think>"}
  - {text: "<ernie:tool_call>"}
  - {text: "</ernie:tool_call>"}
  - {text: "<|ernie:im_start|>", special: true}
  - {text: "<|ernie:im_end|>", special: true}
  - {text: "<|ERNIE_MASK|>", special: true}
engines:
  sglang: [ernie55]
tool_parsers: {sglang: ernie55}
model_type: ernie5_5_moe
architecture: Ernie5_5_MoeForCausalLM
