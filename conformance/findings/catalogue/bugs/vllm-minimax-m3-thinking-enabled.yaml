id: vllm-minimax-m3-thinking-enabled
engine: vllm
title: >-
  With `thinking_mode: enabled`, the schema is never enforced
cause: >-
  `is_reasoning_end_streaming` in `reasoning/minimax_m3_reasoning_parser.py` is false until
  `extract_reasoning_streaming` clears a flag, and the grammar's own parser never streams.
releases: [0.35.0, 0.36.0]
refs: [vllm-project/vllm#51230]
reproduction: schema_with_thinking_mode_enabled
matchers:
  - parser: minimax_m3
    check: gate
    traits: [thinking-on, '!raw-prompt', '!skips-thinking']
    fault: bypass
