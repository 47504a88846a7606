id: vllm-no-grammar-for-a-forced-call
engine: vllm
title: With `tool_choice` required or named, prose gets through and no call is made
cause: >-
  These tool parsers turn `supports_required_and_named` off and have no structural tag, so nothing
  sets a grammar. `convert_schema_to_structural_tags` in `parser/cohere_command.py` has a tag for a
  call, but does not demand one.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm tool_choice required not enforced supports_required_and_named false poolside_v1 minimax_m3
  cohere
reproduction: forced_command_call
matchers:
  - parser: [cohere_command3, cohere_command4, inkling, k2_horizon, minimax_m3, 'muse*']
    tool_parser: ['cohere_command*', inkling, k2_horizon, minimax_m3, 'muse*']
    check: forced
    fault: unforced
