# As muse-glimmer, with an effort that goes from low to xhigh.
format: 1
name: muse-spark
repository: meta-models/Muse-Spark-Open-816B-A42B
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
engines: {vllm: [muse, musespark], sglang: [muse]}
tool_parsers: {vllm: muse, sglang: muse}
model_type: muse_spark
architecture: MuseSparkForConditionalGeneration
