# It always reasons, and each effort has its own pair of markers.
format: 1
name: k2-horizon
repository: IFM/K2-Horizon-7B
states: {on: open, off: open, absent: open, "null": open}
opener: "<ifm|think>"
closer: "</ifm|think>"
variants:
  - {opener: "<ifm|think_fast>", closer: "</ifm|think_fast>"}
  - {opener: "<ifm|think_faster>", closer: "</ifm|think_faster>"}
tool_call: "<ifm|tool_calls>"
turn_starts: ["<|ifm|im_start|>assistant"]
stop: ["<|ifm|im_end|>"]
tokens:
  - {text: "<ifm|think>"}
  - {text: "</ifm|think>"}
  - {text: "<ifm|think_fast>"}
  - {text: "</ifm|think_fast>"}
  - {text: "<ifm|think_faster>"}
  - {text: "</ifm|think_faster>"}
  - {text: "<|ifm|im_start|>"}
  - {text: "<|ifm|im_end|>", special: true}
engines: {vllm: [k2_horizon], sglang: [k2_horizon]}
tool_parsers: {vllm: k2_horizon, sglang: k2_horizon}
model_type: k2_horizon
architecture: K2HorizonForCausalLM
