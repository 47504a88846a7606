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
searched: >-
  vllm thinking enabled, model answers without <think>, answer returned as reasoning and json schema
  not enforced
workaround: >-
  On Qwen3 and Gemma 4, turn thinking off where a schema must hold; on Qwen3, the reasoning parser
  that `thinkcheck plugin` writes also returns such an answer as content.
reproduction: answer_that_skips_the_thinking
matchers:
  - {engine: [vllm, vllm-rust], traits: skips-thinking, fault: bypass, drafts: false}
  - {engine: [vllm, vllm-rust], traits: [continued, thinking-on], fault: bypass, drafts: false}
  - {traits: skips-thinking, fault: answer-in-reasoning}
  - {traits: [continued, thinking-on], fault: answer-in-reasoning}
  - release: '0.19.*'
    traits: [call, skips-thinking]
    fault: [call-lost, marker-leaked]
    reply: reasoning-has-tool-marker
