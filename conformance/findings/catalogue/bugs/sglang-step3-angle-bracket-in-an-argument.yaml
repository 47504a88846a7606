id: sglang-step3-angle-bracket-in-an-argument
engine: sglang
title: >-
  On Step 3, a call loses any argument that holds `<`
cause: >-
  `param_regex` in `function_call/step3_detector.py` matches only values without that character.
releases: [0.5.23, 1.0.1]
refs: [sgl-project/sglang#31547]
searched: >-
  step3 tool parser steptml parameter stripped, value with < dropped, streaming call in one chunk
  has no arguments
reproduction: angle_bracket_in_an_argument
matchers:
  - parser: step3
    tool_parser: step3
    traits: [call, answer-has-closer]
    fault: [call-wrong, text-lost]
    reply: arguments-empty
  - tool_parser: step3
    traits: argument-has-markup
    fault: [call-wrong, text-lost]
    reply: arguments-empty
