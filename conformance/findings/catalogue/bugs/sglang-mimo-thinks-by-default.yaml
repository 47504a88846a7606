id: sglang-mimo-thinks-by-default
engine: sglang
title: >-
  On MiMo V2.6 with the switch left out, the schema is forced onto the reasoning, and no reasoning
  tokens are counted
cause: >-
  `_MimoDetector` in `parser/reasoning_parser.py` takes thinking for off, as it was in MiMo V2's
  template. `parser/template_detection.py` does not see that this template's default is on.
advisory: true
releases: [0.5.23, 1.0.1]
searched: >-
  sglang json schema grammar applied from first token blocks reasoning, require_reasoning false by
  default: MiniMax M3 adaptive, MiMo, Flint
reproduction: mimo_thinks_by_default
matchers:
  - {parser: mimo, traits: [switch-absent, '!raw-prompt'], fault: too-early}
  - {parser: mimo, traits: switch-null, fault: too-early}
  - {parser: mimo, traits: switch-absent, fault: token-count, reply: no-tokens-counted}
  - {parser: mimo, traits: switch-null, fault: token-count, reply: no-tokens-counted}
