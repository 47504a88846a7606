id: vllm-space-before-held-back-text
engine: vllm
title: Streamed reasoning that is cut off after `a <` arrives as `a<`
cause: >-
  `finish_streaming` in `parser/engine/parser_engine.py` does not flush the space that was held
  back.
releases: [0.24.0, 0.29.0, 0.35.0, 0.36.0]
reproduction: space_before_held_back_text
signs:
  - case: cut-off-like-marker
    check: stream
    fault: text-lost
    got: '^reasoning ‹Let me see if a[^ ›]'
