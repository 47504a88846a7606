id: vllm-unclosed-reasoning-is-the-answer
engine: vllm
title: Reasoning that is cut off is returned as the answer, unless it is streamed
cause: >-
  `extract_reasoning` in `reasoning/olmo3_reasoning_parser.py` and
  `reasoning/hunyuan_a13b_reasoning_parser.py` returns all as content if its pattern, which needs
  the closer, does not match.
releases: [0.35.0, 0.36.0]
signs:
  - parser: [olmo3, hunyuan_a13b]
    case:
      - cut-off-after-closer
      - cut-off-after-opener
      - cut-off-before-closer
      - cut-off-in-reasoning
      - cut-off-like-marker
      - stop-string-in-reasoning
      - stops-without-closer
    fault: [reasoning-in-answer, marker-leaked, text-added, stream-differs]
  - parser: olmo3
    case: [continued-answer-on, continued-without-reasoning-on]
    fault: stream-differs
  - parser: hunyuan_a13b
    case: [forced-call-never-comes, tool-call-ends-reasoning]
    fault: [call-wrong, call-lost, text-lost, reasoning-in-answer, stream-differs]
