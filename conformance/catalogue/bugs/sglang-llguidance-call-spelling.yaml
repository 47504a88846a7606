id: sglang-llguidance-call-spelling
engine: sglang
title: >-
  With llguidance and the `qwen` tool parser, a call of a strict tool is refused if it is spelled as
  the template spells it
cause: >-
  `structure_info` in `function_call/qwen25_detector.py` leaves out the space after `"name":`, and
  llguidance gets that text as the only way to begin a call.
releases: [1.0.1]
signs:
  - tool_parser: [qwen, qwen25]
    backend: llguidance
    check: forced
    fault: answer-refused
    got: refused ‹":›
