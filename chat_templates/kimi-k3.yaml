# Each marker is three tokens. With thinking off, the prompt opens the answer's wrapper.
format: 1
name: kimi-k3
evidence: port
repository: moonshotai/Kimi-K3
switch: {argument: thinking}
states: {on: open, off: closed, absent: open, "null": closed}
opener: "<|open|>think<|sep|>"
closer: "<|close|>think<|sep|>"
wrapper: {begin: "<|open|>response<|sep|>", end: "<|close|>response<|sep|>", calls: after}
trailer: "<|close|>message<|sep|>"
tool_call: "<|open|>tools<|sep|>"
turn_starts: ['<|open|>message role="assistant"<|sep|>']
stop: ["<|end_of_msg|>"]
tokens:
  - {text: "<|open|>"}
  - {text: "<|close|>"}
  - {text: "<|sep|>"}
  - {text: "<|end_of_msg|>", special: true}
merges: [tools, call, argument]
engines: {vllm: [kimi_k3], sglang: [kimi_k3]}
tool_parsers: {vllm: kimi_k3, sglang: kimi_k3}
# With its architecture, engines would want the prompt from the tokenizer's own code.
