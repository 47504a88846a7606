# moonshotai/Kimi-VL-A3B-Thinking, from SGLang's `kimi` parser. The markers are plain text. It has no tool parser.
format: 1
name: kimi-vl
evidence: source
states: {on: undecided, off: undecided, absent: undecided, "null": undecided}
opener: "◁think▷"
closer: "◁/think▷"
turn_starts: ["<|im_assistant|>assistant<|im_middle|>"]
stop: ["<|im_end|>"]
tokens:
  - {text: "<|im_system|>", special: true}
  - {text: "<|im_user|>", special: true}
  - {text: "<|im_assistant|>", special: true}
  - {text: "<|im_middle|>", special: true}
  - {text: "<|im_end|>", special: true}
engines:
  sglang: [kimi]
