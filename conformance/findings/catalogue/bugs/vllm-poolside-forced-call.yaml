id: vllm-poolside-forced-call
engine: vllm
title: On Laguna with `tool_choice` required or named, prose gets through and no call is made
cause: '`adjust_request` in `tool_parsers/poolside_v1_tool_parser.py` sets no grammar.'
releases: [0.35.0, 0.36.0]
refs: [vllm-project/vllm#49712]
searched: >-
  vllm tool_choice required not enforced supports_required_and_named false poolside_v1 minimax_m3
  cohere
reproduction: forced_laguna_call
matchers:
  - {parser: poolside_v1, tool_parser: poolside_v1, check: forced, fault: unforced}
