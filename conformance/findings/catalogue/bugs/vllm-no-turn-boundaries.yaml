id: vllm-no-turn-boundaries
engine: vllm
title: >-
  After a continued answer, or by default on MiniCPM-V with vLLM's fallback template, an unstreamed
  answer is returned as reasoning
cause: >-
  `set_prompt_token_ids` in `parser/engine/parser_engine.py` sees that a prompt has closed reasoning
  only if the parser names the tokens that start a turn. `deepseek_v4`, `kimi_k2`, `minicpmv` and
  `minimax_m2` name none, nor does `plamo3`, and `ling3` names GLM's. MiniCPM-V was measured with
  vLLM's fallback template, where thinking is off by default. A comment in `parser/minicpmv.py`
  describes a template where it is on, and with that only continued answers suffer.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm minicpmv reasoning parser answer returned as reasoning, content null, thinking off by default
intended:
  source: The docstring of `set_prompt_token_ids` states this limit.
reproduction: [continued_answer_without_turn_boundaries, thinking_off_by_default]
matchers:
  - parser: [deepseek_v4, kimi_k2, ling3, minicpmv, minimax_m2]
    check: [gate, split]
    status: fail
    traits: [continued, thinking-on]
    fault: answer-in-reasoning
  - parser: minicpmv
    check: [gate, split]
    traits: [thinking-off, switch-absent]
    fault: answer-in-reasoning
  - {parser: plamo3, traits: [continued, thinking-on], fault: stream-differs}
