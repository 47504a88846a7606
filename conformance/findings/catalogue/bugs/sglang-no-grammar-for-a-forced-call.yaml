id: sglang-no-grammar-for-a-forced-call
engine: sglang
title: With `tool_choice` required or named, prose gets through and no call is made
cause: >-
  `get_structure_constraint` in `function_call/function_call_parser.py` sets no grammar for a
  detector that has no structural tag and whose `parses_required_natively` is true.
releases: [0.5.23, 1.0.1]
searched: sglang tool_choice required not enforced parses_required_natively hunyuan muse
intended:
  source: >-
    The docstring of `parses_required_natively` says that such a detector skips the grammar, and
    sgl-project/sglang#34781 chose that for Muse.
reproduction: forced_call_with_no_grammar
matchers:
  - {parser: [hunyuan, muse], tool_parser: [hunyuan, muse], check: forced, fault: unforced}
