id: vllm-held-back-text-never-sent
engine: vllm
title: A stream that ends in what may start a marker, such as `<`, loses that text
cause: >-
  `extract_reasoning_streaming` of these parsers holds it back, and `finalize_generation` in
  `parser/abstract_parser.py` flushes only the parsers of the parser engine.
releases: [0.35.0, 0.36.0]
signs:
  - parser: [k2_horizon, kimi_k3, minimax_m3, olmo3]
    case: cut-off-like-marker
    check: stream
    fault: text-lost
  - {parser: olmo3, case: answer-ends-like-marker, fault: text-lost, got: token by token}
