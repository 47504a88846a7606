id: sglang-minimax-nullable-argument
engine: sglang
title: On MiniMax M2, an argument that may be null always arrives as null
cause: >-
  `_convert_param_value_with_types` in `function_call/minimax_m2.py` returns `None` if null is among
  the types, whatever the value.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang tool parameter type list ["string","null"] or anyOf: mimo hunyuan detector crash,
  minimax_m2 always null, number as string
reproduction: nullable_argument
matchers:
  - {tool_parser: minimax-m2, traits: [union-parameter, '!ref-parameter'], fault: call-wrong}
