id: sglang-responses-harmony-no-tokens-counted
engine: sglang
title: On GPT-OSS in Responses, the count of reasoning tokens is always 0
cause: >-
  `HarmonyContext` in `entrypoints/context.py` never raises its `num_reasoning_tokens`.
advisory: true
releases: [0.5.23, 1.0.1]
searched: >-
  sglang usage reasoning_tokens wrong: answer counted as reasoning without end token, gpt-oss
  Responses always 0
workaround: >-
  Use the chat API where you need the count, or serve GPT-OSS with vLLM 0.36.0.
reproduction: responses_counts_no_reasoning
matchers:
  - {parser: gpt-oss, api: responses, fault: token-count, reply: no-tokens-counted}
