id: vllm-step3-old-closer
engine: vllm
title: >-
  On Step 3, with a closer earlier in the prompt, the schema is forced onto the reasoning, and a
  stream returns the reasoning as the answer
cause: >-
  `is_reasoning_end` in `reasoning/step3_reasoning_parser.py` takes any closer in the prompt for the
  end, even one before the last opener.
releases: [0.35.0, 0.36.0]
signs:
  - parser: step3
    case: [old-reasoning-inline-on, '*-quotes-*', raw-prompt-*]
    fault: [too-early, stream-differs]
