id: sglang-minimax-m3-adaptive
engine: sglang
title: With no `thinking_mode`, a schema leaves the model no way to reason
cause: >-
  `_get_reasoning_from_request` in `entrypoints/openai/serving_chat.py` has the grammar wait only if
  the mode is `enabled`. The template's default lets the model decide.
advisory: true
releases: [0.5.23, 1.0.1]
searched: >-
  sglang json schema grammar applied from first token blocks reasoning, require_reasoning false by
  default: MiniMax M3 adaptive, MiMo, Flint
intended:
  source: >-
    A comment there says that reasoning is forced for the mode `enabled`, in which the prompt opens
    it.
  harmless:
    - {fault: too-early}
reproduction: adaptive_reasoning_under_a_schema
matchers:
  - {parser: minimax-m3, traits: [switch-absent, '!raw-prompt'], fault: too-early}
  - {parser: minimax-m3, traits: switch-null, fault: too-early}
