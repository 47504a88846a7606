id: sglang-gemma4-opener-without-label
engine: sglang
title: The opener leaks into the reasoning if `thought` and a line break do not follow it
cause: >-
  `BaseReasoningFormatDetector` in `parser/reasoning_parser.py` strips the opener only together with
  its label.
releases: [0.5.23, 1.0.1]
reproduction: opener_without_its_label
signs:
  - parser: gemma4
    case: [no-label, cut-off-after-opener, cut-off-in-label]
    fault: marker-leaked
    got: ^reasoning ‹<\|channel>
