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
workaround: >-
  On Qwen3 and Gemma 4, serve with the reasoning parser that `thinkcheck plugin` writes, which
  returns the answer or the call, and turn thinking off where a schema must hold.
reproduction: answer_that_skips_the_thinking
matchers:
  - {api: '!ollama', traits: skips-thinking, fault: bypass}
  - {traits: skips-thinking, fault: answer-in-reasoning}
  - {traits: [call, skips-thinking], fault: [call-lost, marker-leaked], reply: content-empty}
