id: sglang-minimax-m3-effort-none
engine: sglang
title: >-
  A request with `reasoning_effort: none` gets HTTP 400
cause: >-
  `_validate_minimax_m3_request` in `entrypoints/openai/serving_chat.py` does not offer that effort.
advisory: true
releases: [1.0.1]
intended:
  source: >-
    The docstring of that function calls it a rule of the model's serving contract, and the error
    lists the efforts.
matchers:
  - {parser: minimax-m3, fault: refused, error: reasoning_effort must be one of}
