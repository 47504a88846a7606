# It does not reason.
format: 1
name: smollm2
repository: HuggingFaceTB/SmolLM2-135M-Instruct
states: {on: closed, off: closed, absent: closed, "null": closed}
turn_starts: ["<|im_start|>assistant"]
stop: ["<|im_end|>"]
tokens:
  - {text: "<|im_start|>", special: true, id: 1}
  - {text: "<|im_end|>", special: true, id: 2}
