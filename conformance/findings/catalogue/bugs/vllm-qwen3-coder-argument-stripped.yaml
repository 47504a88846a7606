id: vllm-qwen3-coder-argument-stripped
engine: vllm
title: With `qwen3_coder`, an argument loses its indentation and its last line break
cause: >-
  `_qwen3_arg_converter` in `parser/qwen3.py` strips each value.
releases: [0.24.0]
fixed_in: 0.29.0
matchers:
  - {tool_parser: qwen3_coder, traits: argument-has-spaces, fault: call-wrong}
