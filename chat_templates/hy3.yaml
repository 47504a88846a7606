# The switch is an effort, and off by default. Another checkpoint may have another suffix in its tokens.
format: 1
name: hy3
repository: tencent/Hy3
switch: {argument: reasoning_effort, on: high, off: no_think}
states: {on: open, off: closed, absent: closed}
opener: "<think:opensource>"
closer: "</think:opensource>"
tool_call: "<tool_calls:opensource>"
turn_starts: ["<｜hy_Assistant:opensource｜>"]
bos: "<｜hy_begin_of_sentence:opensource｜>"
stop: ["<｜hy_eos:opensource｜>"]
tokens:
  - {text: "<think:opensource>"}
  - {text: "</think:opensource>"}
  - {text: "<tool_calls:opensource>"}
  - {text: "</tool_calls:opensource>"}
  - {text: "<tool_call:opensource>"}
  - {text: "</tool_call:opensource>"}
  - {text: "<arg_key:opensource>"}
  - {text: "</arg_key:opensource>"}
  - {text: "<arg_value:opensource>"}
  - {text: "</arg_value:opensource>"}
  - {text: "<tool_responses:opensource>"}
  - {text: "</tool_responses:opensource>"}
  - {text: "<tool_sep:opensource>"}
  - {text: "<｜hy_User:opensource｜>"}
  - {text: "<｜hy_Assistant:opensource｜>"}
  - {text: "<｜reasoning_mode:opensource｜>"}
  - {text: "<｜hy_begin_of_sentence:opensource｜>", special: true}
  - {text: "<｜hy_eos:opensource｜>", special: true}
tokenizer_config: {token_suffix: ":opensource"}
engines: {vllm: [hy_v3], sglang: [hunyuan]}
tool_parsers: {vllm: hy_v3, sglang: hunyuan}
model_type: hy_v3
architecture: HYV3ForCausalLM
