id: vllm-hunyuan-exact-line-breaks
engine: vllm
title: >-
  With other line breaks around the markers, the reply is not split and the schema is not enforced
cause: >-
  The patterns and the ids in `reasoning/hunyuan_a13b_reasoning_parser.py` hold each line break.
releases: [0.35.0, 0.36.0]
signs:
  - parser: hunyuan_a13b
    case:
      - cjk
      - closer-first
      - no-answer
      - no-space-around-closer
      - reasoning-ends-like-closer
      - space-after-closer
      - space-before-opener
    fault: [reasoning-in-answer, answer-in-reasoning, marker-leaked, stream-differs]
    got: '‹\s*<think>|</think>'
  - parser: hunyuan_a13b
    case:
      - cjk
      - closer-first
      - no-answer
      - no-space-around-closer
      - reasoning-ends-like-closer
      - space-after-closer
      - space-before-opener
      - raw-completion-thinking-on
    fault: bypass
