id: sglang-list-of-types
engine: sglang
title: >-
  On Hy3 and MiMo, a call is returned as content, or breaks the stream, if a parameter has a list of
  types
cause: >-
  `_normalize_type` in `function_call/hunyuan_detector.py` and `_convert_param_value` in
  `function_call/mimo_detector.py` raise on a `type` that is not a string.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang tool parameter type list ["string","null"] or anyOf: mimo hunyuan detector crash,
  minimax_m2 always null, number as string
reproduction: parameter_with_a_list_of_types
matchers:
  - tool_parser: [hunyuan, mimo]
    traits: union-parameter
    fault: [call-lost, marker-leaked]
    reply: content-has-tool-marker
  - {tool_parser: [hunyuan, mimo], traits: union-parameter, fault: crash, error: "'list'"}
