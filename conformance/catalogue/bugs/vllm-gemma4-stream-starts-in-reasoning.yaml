id: vllm-gemma4-stream-starts-in-reasoning
engine: vllm
title: >-
  With thinking on, an answer with no reasoning before it is streamed as reasoning, and text before
  the opener makes its label leak
cause: >-
  `adjust_initial_state_from_prompt` in `parser/gemma4.py` starts a stream in reasoning whenever the
  prompt has not ended it. A whole reply starts in content.
releases: [0.24.0]
fixed_in: 0.29.0
signs:
  - parser: gemma4
    case: [thinking-skipped, answer-*-opener, continued-without-reasoning-on, '*-before-opener']
    fault: stream-differs
    got: ^reasoning ‹.*token by token
