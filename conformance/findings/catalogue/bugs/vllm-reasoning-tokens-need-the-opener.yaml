id: vllm-reasoning-tokens-need-the-opener
engine: vllm
title: Where the prompt has opened the reasoning, the count of reasoning tokens is 0
cause: >-
  `count_reasoning_tokens`, in `reasoning/basic_parsers.py` and `parser/cohere_command.py`, counts
  only after an opener in the output.
advisory: true
releases: [0.35.0, 0.36.0]
refs: [vllm-project/vllm#49743]
searched: vllm usage reasoning_tokens 0 or too low count_reasoning_tokens start token in prompt
reproduction: reasoning_tokens_after_an_open_prompt
matchers:
  - parser: [cohere_command4, deepseek_r1, deepseek_v3, ernie45, holo2, hy_v3, k2_horizon, poolside_v1,
      step5]
    fault: token-count
    reply: no-tokens-counted
