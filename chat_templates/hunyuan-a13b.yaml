# The markers and the wrapper are plain text. vLLM has the ids of their pieces built in.
# The template writes no wrapper: it and the line breaks are as vLLM's parser for this model has them.
format: 1
name: hunyuan-a13b
repository: tencent/Hunyuan-A13B-Instruct
switch: {argument: enable_thinking}
states: {on: undecided, off: closed, absent: undecided, "null": undecided}
opener: "<think>"
closer: "</think>"
spacing: {after_opener: "\n", before_closer: "\n", after_closer: "\n"}
wrapper: {begin: "<answer>\n", end: "\n</answer>", calls: inside}
tool_call: "<tool_calls>"
turn_starts: ["<|extra_0|>"]
bos: "<|startoftext|>"
stop: ["<|eos|>"]
tokens:
  - {text: "<|startoftext|>", special: true}
  - {text: "<|eos|>", special: true}
  - {text: "<|extra_0|>", special: true}
  - {text: "<|extra_4|>", special: true}
fixed_ids:
  "<th": 14023
  "ink": 771
  "</": 524
  "think": 27963
  "<": 27
  "answer": 9399
  ">": 29
  ">\n": 397
  ">\n\n": 1363
  "\n": 198
advisory:
  cjk: &strays This model may always write the same line breaks around its markers.
  closer-first: *strays
  no-answer: *strays
  no-answer-off: *strays
  no-space-around-closer: *strays
  reasoning-ends-like-closer: *strays
  space-after-closer: *strays
  space-before-answer-off: *strays
engines: {vllm: [hunyuan_a13b]}
tool_parsers: {vllm: hunyuan_a13b}
model_type: hunyuan_v1_moe
architecture: HunYuanMoEV1ForCausalLM
