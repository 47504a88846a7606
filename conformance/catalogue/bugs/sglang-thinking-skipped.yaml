id: sglang-thinking-skipped
engine: sglang
title: >-
  An answer or a call that skips the thinking which the prompt allowed is returned as reasoning, and
  is not constrained
cause: >-
  With thinking on, `entrypoints/openai/serving_chat.py` sets `force_reasoning` and
  `require_reasoning`, so the parser and the grammar wait for a closer, opener or not.
advisory: true
releases: [0.5.23, 1.0.1]
refs: [sgl-project/sglang#37645]
signs:
  - {case: thinking-skipped, api: '!ollama', fault: bypass}
  - case: [thinking-skipped, answer-like-start-of-opener, answer-starts-like-opener]
    fault: answer-in-reasoning
  - case: tool-call-without-reasoning
    fault: [call-lost, marker-leaked]
    got: reasoning ‹.*›, content nothing
