id: sglang-deepseek-forced-call
engine: sglang
title: A forced call is returned as content, unless it is streamed
cause: >-
  `structure_info` in `function_call/deepseekv31_detector.py` leaves `<｜tool▁calls▁begin｜>` out of
  the grammar, and `has_tool_call` looks for it.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang deepseekv31 tool_choice required structure_info missing tool calls begin token, call
  returned as content
reproduction: forced_call_without_its_section
matchers:
  - tool_parser: deepseekv31
    check: forced
    fault: answer-refused
    refused_token: '<｜tool▁calls▁begin｜>'
