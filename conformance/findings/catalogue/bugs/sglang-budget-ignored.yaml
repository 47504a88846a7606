id: sglang-budget-ignored
engine: sglang
title: >-
  With `--enable-strict-thinking`, a `thinking_budget` in `custom_params` has no effect on most
  parsers
cause: >-
  `ReasonerGrammarBackend` in `constrained/reasoner_grammar_backend.py` filters tokens only if the
  parser lists some to exclude, as `qwen3` does, or `SGLANG_MAX_THINK_TOKENS` is set. The budget
  processors in `sampling/custom_logit_processor.py` are another way to set a budget, which was not
  measured.
advisory: true
releases: [0.5.23, 1.0.1]
reproduction: budget_ignored
matchers:
  - {parser: ['!qwen3*', '!flint'], api: chat, fault: budget-ignored}
