format: 1
name: stored
repository: example/stored@main
folder: tokenizer
template: stored.jinja
switch: {argument: enable_thinking, on: true, off: false}
states: {on: undecided, off: closed, absent: undecided, null: undecided}
opener: <think>
closer: </think>
tool_call: <tool_call>
turn_starts: [<|im_start|>assistant]
bos: <s>
stop: [<|im_end|>, </s>]
tokens:
  - {text: <think>, special: false, id: 1}
  - {text: </think>, special: false}
  - {text: <tool_call>, special: false}
  - {text: <|im_start|>, special: true}
  - {text: <|im_end|>, special: true}
  - {text: <s>, special: true}
  - {text: </s>, special: true}
merges: [">{"]
engines: {vllm: [qwen3], sglang: [qwen3]}
