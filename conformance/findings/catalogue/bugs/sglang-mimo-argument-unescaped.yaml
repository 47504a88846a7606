id: sglang-mimo-argument-unescaped
engine: sglang
title: On MiMo, `&amp;` in an argument arrives as `&`
cause: >-
  `_convert_param_value` in `function_call/mimo_detector.py` calls `html.unescape`, though the
  template escapes nothing.
releases: [0.5.23, 1.0.1]
searched: sglang mimo detector html.unescape changes tool arguments &amp
reproduction: entity_in_an_argument
matchers:
  - {tool_parser: mimo, traits: argument-has-markup, fault: call-wrong}
