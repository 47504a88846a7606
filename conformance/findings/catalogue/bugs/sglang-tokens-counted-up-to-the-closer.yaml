id: sglang-tokens-counted-up-to-the-closer
engine: sglang
title: An answer or a call that no closer precedes is counted as reasoning tokens
cause: >-
  `update_reasoning_tokens` in `managers/req.py` counts every token up to the closer. It does not
  know that the model skipped its reasoning, or ended it with a call.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang usage reasoning_tokens wrong: answer counted as reasoning without end token, gpt-oss
  Responses always 0
workaround: >-
  If you rely on the count, serve Qwen3, Qwen3.5, Nemotron 3 or GPT-OSS with vLLM 0.36.0.
reproduction: call_counted_as_reasoning
matchers:
  - {traits: call-ends-reasoning, fault: token-count, reply: '!no-tokens-counted'}
  - {traits: skips-thinking, fault: token-count}
  - {parser: [gpt-oss, inkling, muse], traits: empty-reasoning, fault: token-count}
