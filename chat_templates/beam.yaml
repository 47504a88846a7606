# reflection/Beam-1.0-501B-A23B-NVFP4, from both engines' `beam` parsers: GPT-OSS's messages, with calls in XML.
# vLLM reads the format from `response_template`, whose facts are those of SGLang's fallback.
format: 1
name: beam
evidence: source
states: {on: undecided, off: undecided, absent: undecided, "null": undecided}
opener: "<|channel|>analysis<|message|>"
closer: "<|channel|>final<|message|>"
bridge: "<|end|><|start|>assistant"
tool_call: " to="
turn_starts: ["<|start|>assistant"]
stop: ["<|return|>", "<|call|>"]
tokens:
  - {text: "<|start|>", special: true}
  - {text: "<|channel|>", special: true}
  - {text: "<|message|>", special: true}
  - {text: "<|end|>", special: true}
  - {text: "<|constrain|>", special: true}
  - {text: "<|return|>", special: true}
  - {text: "<|call|>", special: true}
tokenizer_config:
  response_template:
    defaults: {role: assistant}
    start_anchor: "<|start|>assistant"
    fields:
      thinking: {open: "<|channel|>analysis<|message|>", close: "<|end|><|start|>assistant", content: text}
      content: {open: "<|channel|>final<|message|>", close: ["<|return|>", "<|end|>", "<|call|>"], content: text}
      tool_calls:
        open_pattern: ' to=(?P<name>[^\s<]+)<\|channel\|>analysis <\|constrain\|>xml<\|message\|>'
        close: ["<|end|><|start|>assistant", "<|call|>"]
        repeats: true
        content: xml-inline
        content_args:
          tag_pattern: '<rfl:parameter name="(?P<key>[^"]+)">\n(?P<value>.*?)\n</rfl:parameter>'
          value_parser: {name: text, args: {strip: false}}
        transform: {type: function, function: {name: "{name}", arguments: "{content}"}}
engines:
  vllm: [beam]
  sglang: [beam]
tool_parsers: {vllm: beam, sglang: beam}
model_type: beam
architecture: BeamForCausalLM
