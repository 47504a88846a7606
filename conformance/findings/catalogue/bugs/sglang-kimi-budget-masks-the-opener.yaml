id: sglang-kimi-budget-masks-the-opener
engine: sglang
title: With `--enable-strict-thinking`, Kimi K2 Thinking cannot write its opener
cause: >-
  `KimiK2Detector` in `parser/reasoning_parser.py` lists `<think>` among the tokens that reasoning may
  not hold. This template leaves the opener to the model.
advisory: true
releases: [0.5.23, 1.0.1]
matchers:
  - parser: kimi_k2
    traits: 'field:thinking_token_budget'
    fault: too-early
    refused_token: '<think>'
