# Preferred Networks' PLaMo 3, from vLLM's `plamo3` parsers. A marker is several tokens, and shares its first and last with the others.
format: 1
name: plamo-3
evidence: source
switch: {argument: enable_thinking}
states: {on: undecided, off: closed, absent: undecided, "null": undecided}
opener: "<|plamo:begin_think:plamo|>"
closer: "<|plamo:end_think:plamo|>"
tool_call: "<|plamo:begin_tool_requests:plamo|>"
turn_starts: ["<|plamo:tag|>assistant<|plamo:msg|>"]
stop: ["<|plamo:tag|>"]
tokens:
  - {text: "<|plamo:begin_"}
  - {text: "<|plamo:end_"}
  - {text: ":plamo|>"}
  - {text: "<|plamo:tag|>", special: true}
engines:
  vllm: [plamo3]
tool_parsers: {vllm: plamo3}
model_type: plamo3
architecture: Plamo3ForCausalLM
