id: vllm-gemma4-markers-skipped
engine: vllm
title: With thinking on and no tools, the reasoning is returned as the answer
cause: >-
  Gemma 4's markers are special tokens, and only the tool parser turns `skip_special_tokens` off.
releases: [0.19.0]
fixed_in: 0.24.0
signs:
  - parser: gemma4
    fault: [reasoning-in-answer, marker-leaked, text-added]
    got: '^reasoning nothing, content ‹thought'
  - parser: gemma4
    check: stream
    fault: [reasoning-in-answer, text-added]
    got: streamed when ‹<\|channel>.* in one step
