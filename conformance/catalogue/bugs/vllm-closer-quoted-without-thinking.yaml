id: vllm-closer-quoted-without-thinking
engine: vllm
title: >-
  With thinking off, a closer that is quoted in the answer or in a call turns all before it into
  reasoning
cause: >-
  `extract_reasoning`, in `reasoning/basic_parsers.py` and `reasoning/qwen3_reasoning_parser.py`,
  splits a whole reply at the closer whatever the switch says.
releases: [0.19.0]
fixed_in: 0.24.0
signs:
  - {case: closer-in-answer-off, check: [gate, split], fault: answer-in-reasoning}
  - case: closer-in-arguments[false]
    fault: [call-lost, marker-leaked]
    got: reasoning ‹<\|?tool_call>
  - parser: gemma4  # Messages cannot turn its thinking on
    case: closer-in-arguments[true]
    api: messages
    fault: [call-lost, marker-leaked]
    got: reasoning ‹<\|tool_call>
