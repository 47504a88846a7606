id: vllm-granite-unclosed-reasoning
engine: vllm
title: >-
  With the `granite` parser, reasoning that is cut off is returned as the answer, unless it is
  streamed
cause: >-
  `extract_reasoning` in `reasoning/granite_reasoning_parser.py` returns all as content if its
  pattern, which needs the closer, does not match.
releases: [0.35.0, 0.36.0]
signs:
  - parser: granite
    case: [cut-off-*, stop-string-in-reasoning, stops-without-closer]
    fault: [reasoning-in-answer, marker-leaked, stream-differs]
