id: vllm-required-call-past-the-stop
engine: vllm
title: 'With `tool_choice: required` and `ignore_eos`, a whole reply has no call'
cause: >-
  `_parse_tool_calls_from_content` in `entrypoints/openai/engine/serving.py` reads all of the
  content as JSON, stop token included, and suppresses the error.
releases: [0.19.0]
fixed_in: 0.24.0
signs:
  - {case: tool-choice-required-ignore-eos, fault: call-lost, got: content nothing$}
  - {case: tool-choice-required-ignore-eos, fault: stream-differs, got: token by token}
