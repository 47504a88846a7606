id: sglang-flint-grammar-at-once
engine: sglang
title: Under a schema or a forced call, Flint cannot reason, and a thinking budget has no effect
cause: >-
  `_FlintDetector` in `parser/reasoning_parser.py` has no `reasoning_default`, so
  `_get_reasoning_from_request` in `entrypoints/openai/serving_chat.py` starts the grammar at once.
  No reasoning tokens are counted either.
advisory: true
releases: [1.0.1]
searched: >-
  sglang json schema grammar applied from first token blocks reasoning, require_reasoning false by
  default: MiniMax M3 adaptive, MiMo, Flint
reproduction: flint_cannot_reason_under_a_schema
matchers:
  - {parser: flint, traits: '!raw-prompt', fault: too-early}
  - {parser: flint, api: chat, fault: budget-ignored}
  - {parser: flint, fault: token-count, reply: no-tokens-counted}
