# internlm/Intern-S1, from SGLang's `interns1` parsers: Qwen3's markers, and InternLM's calls.
format: 1
name: intern-s1
evidence: source
switch: {argument: enable_thinking}
states: {on: open, off: closed, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
tool_call: "<|action_start|>"
turn_starts: ["<|im_start|>assistant"]
stop: ["<|im_end|>"]
tokens:
  - {text: "<think>"}
  - {text: "</think>"}
  - {text: "<|action_start|>"}
  - {text: "<|plugin|>"}
  - {text: "<|action_end|>"}
  - {text: "<|im_start|>", special: true}
  - {text: "<|im_end|>", special: true}
engines:
  sglang: [interns1]
tool_parsers: {sglang: interns1}
