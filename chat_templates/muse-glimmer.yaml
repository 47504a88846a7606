# It always may reason, in a message to itself. The answer is a message to the user.
format: 1
name: muse-glimmer
repository: meta-models/Muse-Glimmer-30B
states: {on: undecided, off: undecided, absent: undecided, "null": undecided}
opener: " to=self<|message|>"
closer: " to=user<|message|>"
bridge: "<|eom|><|start|>assistant"
tool_call: "<atem:function_calls>"
turn_starts: ["<|start|>assistant"]
stop: ["<|eot|>", "<|end_of_text|>"]
tokens:
  - {text: "<|end_of_text|>", special: true}
  - {text: "<|eom|>", special: true}
  - {text: "<|eot|>", special: true}
  - {text: "<|start|>", special: true}
  - {text: "<|message|>", special: true}
fixed_ids:
  "<|end_of_text|>": 200001
  "<|eom|>": 200007
  "<|eot|>": 200008
  "<|start|>": 200022
  "<|message|>": 200023
  "assistant": 140680
  " to": 328
  "=user": 76976
engines: {vllm: [muse_glimmer], sglang: [muse]}
tool_parsers: {vllm: muse_glimmer, sglang: muse}
model_type: muse_glimmer
architecture: MuseGlimmerForConditionalGeneration
