id: vllm-closer-spelled-out
engine: vllm
title: >-
  A closer that is spelled in ordinary tokens ends the reasoning of a whole reply, and not of a
  stream
cause: '`parse` in `parser/abstract_parser.py` gives the reasoning parser text and no ids.'
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
reproduction: closer_spelled_out
signs:
  - case: closer-spelled-out
    check: stream
    fault: stream-differs
    got: ^reasoning ‹It ends with \S+ in the end\.›
  - {parser: seed_oss, case: opener-in-reasoning, fault: stream-differs}
  - {parser: [granite_thinking_parser, qwen4, zaya], case: opener-in-reasoning, fault: stream-differs}
