id: sglang-argument-whitespace
engine: sglang
title: A string argument loses its last line break, and with some parsers its indentation
cause: >-
  In `function_call/`, `dots_detector.py` and `step3_detector.py` strip a value, and `minimax_m3.py`
  its end. `minimax_m2.py`, `ernie55_detector.py` and `poolside_v1_detector.py` strip line breaks.
  MiniMax M2's stream keeps them.
releases: [0.5.23, 1.0.1]
refs: [sgl-project/sglang#32179]
searched: >-
  sglang detector strips whitespace or trailing newline from string parameter minimax_m2 minimax_m3
  step3 poolside
reproduction: argument_that_ends_in_a_line_break
matchers:
  - tool_parser: [dots, ernie55, minimax-m2, minimax-m3, poolside_v1, step3]
    traits: argument-has-spaces
    fault: call-wrong
  - {tool_parser: minimax-m2, traits: argument-has-spaces, fault: stream-differs}
