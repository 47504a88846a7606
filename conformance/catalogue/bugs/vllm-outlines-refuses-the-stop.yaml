id: vllm-outlines-refuses-the-stop
engine: vllm
title: The outlines backend refuses its own stop token
cause: >-
  `accept_tokens` in `v1/structured_output/backend_outlines.py` hands the stop token to a guide that
  has no transition for it.
releases: [0.19.0, 0.24.0, 0.29.0]
fixed_in: 0.35.0
signs:
  - parser: outlines
    case: ['*-after-stop]', '*-mid-batch]']
    check: termination
    fault: [termination, answer-refused]
