# Any model whose tokenizer describes its format in `response_template`, such as Aleph-Alpha/Kolibri-1.
# The engines' parsers know no format of their own. This one is Qwen3's, in our description.
format: 1
name: response-template
evidence: source
template: qwen3.jinja
switch: {argument: enable_thinking}
states: {on: undecided, off: closed, absent: undecided, "null": undecided}
opener: "<think>"
closer: "</think>"
tool_call: "<tool_call>"
turn_starts: ["<|im_start|>assistant"]
stop: ["<|im_end|>"]
tokens:
  - {text: "<think>"}
  - {text: "</think>"}
  - {text: "<tool_call>"}
  - {text: "</tool_call>"}
  - {text: "<|im_start|>", special: true}
  - {text: "<|im_end|>", special: true}
tokenizer_config:
  response_template:
    defaults: {role: assistant}
    start_anchor: "<|im_start|>assistant\n"
    fields:
      thinking: {open: "<think>", close: "</think>", content: text}
      tool_calls:
        open: "<tool_call>"
        close: "</tool_call>"
        repeats: true
        content: json
        transform: {type: function, function: "{content}"}
      content: {close: "<|im_end|>", content: text}
engines:
  vllm: [hf]
  sglang: [response_template]
tool_parsers: {vllm: hf, sglang: response_template}
