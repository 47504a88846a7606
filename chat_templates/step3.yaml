# stepfun-ai/step3, from both engines' `step3` parsers. It always reasons.
format: 1
name: step3
evidence: source
states: {on: open, off: open, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
tool_call: "<｜tool_calls_begin｜>"
turn_starts: ["<|BOT|>assistant"]
stop: ["<|EOT|>"]
tokens:
  - {text: "<think>"}
  - {text: "</think>"}
  - {text: "<｜tool_calls_begin｜>"}
  - {text: "<｜tool_calls_end｜>"}
  - {text: "<｜tool_call_begin｜>"}
  - {text: "<｜tool_call_end｜>"}
  - {text: "<｜tool_sep｜>"}
  - {text: "<|BOT|>", special: true}
  - {text: "<|EOT|>", special: true}
engines:
  vllm: [step3]
  sglang: [step3]
tool_parsers: {vllm: step3, sglang: step3}
model_type: step3_vl
architecture: Step3VLForConditionalGeneration
