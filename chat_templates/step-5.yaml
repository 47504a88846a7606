# From a sketch in vLLM's tests, which has no tools and no reasoning in earlier turns.
# It may differ from the publisher's template, so the repository, stepfun-ai/Step-5-Preview, is not named.
# A call is spelled as the engines' `step5` tool parsers read it.
format: 1
name: step-5
evidence: port
states: {on: open, off: open, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
spacing: {after_opener: "\n", before_closer: "\n", after_closer: "\n"}
tool_call: "<tool_call>"
turn_starts: ["<|BOT|>assistant"]
bos: "<｜begin▁of▁sentence｜>"
stop: ["<|EOT|>"]
tokens:
  - {text: "<think>", special: false}
  - {text: "</think>", special: false}
  - {text: "<｜begin▁of▁sentence｜>", special: true}
  - {text: "<|BOT|>", special: true}
  - {text: "<|EOT|>", special: true}
  - {text: "<tool_call>", special: false}
  - {text: "</tool_call>", special: false}
engines:
  vllm: [step5]
  sglang: [step5]
tool_parsers: {vllm: step5, sglang: step5}
model_type: step5
architecture: Step5ForCausalLM
