id: vllm-held-back-text-never-sent
engine: vllm
title: A stream that ends in what may start a marker, such as `<`, loses that text
cause: >-
  `extract_reasoning_streaming` of these parsers holds it back, and `finalize_generation` in
  `parser/abstract_parser.py` flushes only the parsers of the parser engine.
releases: [0.35.0, 0.36.0]
reproduction: olmo_answer_that_ends_like_a_marker
matchers:
  - parser: [k2_horizon, kimi_k3, minimax_m3, olmo3]
    check: stream
    traits: [ends-like-marker, cut-off]
    fault: text-lost
  - parser: olmo3
    traits: answer-ends-like-marker
    fault: text-lost
    several_tokens_in_a_step: false
