id: sglang-optional-argument-as-a-string
engine: sglang
title: On MiniMax M3 and Step 3, an optional argument that is a number arrives as a string
cause: >-
  `_schema_types` in `function_call/minimax_m3.py` and `get_argument_type` in
  `function_call/step3_detector.py` read only `type`, and not `anyOf`.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang tool parameter type list ["string","null"] or anyOf: mimo hunyuan detector crash,
  minimax_m2 always null, number as string
reproduction: optional_argument_as_a_string
matchers:
  - tool_parser: [minimax-m3, step3]
    traits: [union-parameter, '!ref-parameter']
    fault: call-wrong
