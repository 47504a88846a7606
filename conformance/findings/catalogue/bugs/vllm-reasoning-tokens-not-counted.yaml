id: vllm-reasoning-tokens-not-counted
engine: vllm
title: With some parsers, such as `granite` and `olmo3`, the count of reasoning tokens is always 0
cause: >-
  These parsers leave `count_reasoning_tokens` to `reasoning/abs_reasoning_parsers.py`, which
  returns 0. In 0.29.0, `deepseek_v3` and `openai_gptoss` do that too.
advisory: true
releases: [0.29.0, 0.35.0, 0.36.0]
searched: vllm usage reasoning_tokens 0 or too low count_reasoning_tokens start token in prompt
intended:
  source: >-
    The docstring of `count_reasoning_tokens` says that the count is 0 unless a parser opts in.
  harmless:
    - {fault: token-count}
reproduction: reasoning_tokens_of_a_parser_that_does_not_count
matchers:
  - {parser: [granite, muse_glimmer, olmo3], fault: token-count, reply: no-tokens-counted}
  - release: '0.29.*'
    parser: [deepseek_v3, openai_gptoss]
    fault: token-count
    reply: no-tokens-counted
