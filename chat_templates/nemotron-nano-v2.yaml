# The markers are plain text, and the closer merges with its neighbours.
format: 1
name: nemotron-nano-v2
repository: nvidia/NVIDIA-Nemotron-Nano-9B-v2
switch: {argument: null, on: /think, off: /no_think}
states: {on: open, off: closed, absent: open, "null": open}
opener: "<think>"
closer: "</think>"
spacing: {after_opener: "\n", before_closer: "\n", after_closer: "\n\n"}
tool_call: "<TOOLCALL>"
turn_starts: ["<SPECIAL_11>Assistant"]
stop: ["<SPECIAL_12>"]
tokens:
  - {text: "<SPECIAL_10>", special: true}
  - {text: "<SPECIAL_11>", special: true}
  - {text: "<SPECIAL_12>", special: true}
merges: [">{", ".</", ">\n\n"]
