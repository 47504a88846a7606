id: vllm-thinking-skipped
engine: vllm
title: >-
  An answer that skips the thinking which the prompt allowed is not constrained, and may be returned
  as reasoning
cause: >-
  With thinking on, `is_reasoning_end` in `parser/engine/parser_engine.py` and
  `reasoning/basic_parsers.py` waits for a closer. `parser/qwen3.py` and `deepseek_r1` also start in
  reasoning, opener or not.
advisory: true
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
signs:
  - engine: [vllm, vllm-rust]
    case: [thinking-skipped, continued-answer-on, continued-without-reasoning-on]
    fault: bypass
    got: '^(false|invalid text got through: ‹[^›]*›)$'
  - case:
      - thinking-skipped
      - answer-like-start-of-opener
      - answer-starts-like-opener
      - continued-answer-on
      - continued-without-reasoning-on
    fault: answer-in-reasoning
  - release: 0.19.*
    case: tool-call-without-reasoning
    fault: [call-lost, marker-leaked]
    got: reasoning ‹<tool_call>
  - {parser: cohere_command3, case: answer-*-opener, fault: bypass}
