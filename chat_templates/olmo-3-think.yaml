# It always reasons, and its markers are plain text. Its template writes no calls.
format: 1
name: olmo-3-think
repository: allenai/Olmo-3-7B-Think
states: {on: open, off: open, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
spacing: {before_closer: "\n", after_closer: "\n\n"}
turn_starts: ["<|im_start|>assistant"]
stop: ["<|endoftext|>", "<|im_end|>"]
tokens:
  - {text: "<|im_start|>", special: true}
  - {text: "<|im_end|>", special: true}
  - {text: "<|endoftext|>", special: true}
merges: [" </", ">\n", ">\n\n"]
engines: {vllm: [olmo3]}
model_type: olmo3
architecture: Olmo3ForCausalLM
