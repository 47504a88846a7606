id: vllm-kimi-old-closer
engine: vllm
title: >-
  On Kimi K2 Thinking after the first turn, the schema is forced onto the reasoning, and a stream
  returns the reasoning as the answer
cause: >-
  `parser/kimi_k2.py` names no tokens that start a turn, so `is_reasoning_end` in
  `parser/engine/parser_engine.py` goes by the last marker of the whole prompt. This template writes
  a closer in each earlier turn, and no opener in the new one.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm kimi_k2 reasoning parser multi-turn is_reasoning_end earlier </think> in prompt, reasoning
  streamed as content
reproduction: closer_of_an_earlier_turn
matchers:
  - parser: kimi_k2
    traits: [later-turn, thinking-on, '!switch-false']
    fault: [too-early, reasoning-in-answer]
  - parser: kimi_k2
    traits: [prompt-has-closer, thinking-on]
    fault: [too-early, reasoning-in-answer]
