id: vllm-step3-argument-stripped
engine: vllm
title: On Step 3, an argument loses its indentation and its last line break
cause: >-
  `_parse_steptml_invoke` in `tool_parsers/step3_tool_parser.py` strips each value.
releases: [0.35.0, 0.36.0]
refs: [vllm-project/vllm#49567]
searched: >-
  step3 tool parser steptml parameter stripped, value with < dropped, streaming call in one chunk
  has no arguments
reproduction: step3_indented_argument
matchers:
  - {tool_parser: step3, traits: argument-has-spaces, fault: call-wrong, reply: '!arguments-empty'}
