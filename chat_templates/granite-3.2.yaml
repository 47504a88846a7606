# ibm-granite/granite-3.2-2b-instruct, from vLLM's `granite` parser. The markers are plain phrases. Off is the default.
format: 1
name: granite-3.2
evidence: source
switch: {argument: thinking}
states: {on: undecided, off: closed, absent: closed, "null": closed}
opener: "Here is my thought process:"
closer: "Here is my response:"
variants: [{opener: "Here's my thought process:", closer: "Here's my response:"}]
spacing: {after_opener: " ", before_closer: " ", after_closer: " "}
turn_starts: ["<|start_of_role|>assistant<|end_of_role|>"]
stop: ["<|end_of_text|>"]
tokens:
  - {text: "<|start_of_role|>", special: true}
  - {text: "<|end_of_role|>", special: true}
  - {text: "<|end_of_text|>", special: true}
engines:
  vllm: [granite]
model_type: granite
architecture: GraniteForCausalLM
