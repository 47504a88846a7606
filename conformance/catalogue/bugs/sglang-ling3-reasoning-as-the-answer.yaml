id: sglang-ling3-reasoning-as-the-answer
engine: sglang
title: >-
  On Ling 3, reasoning that no answer follows, as at the token limit, is returned as the answer, and
  a stream sends it twice
cause: >-
  `Ling3Detector` in `parser/reasoning_parser.py` sets `force_nonempty_content`. `detect_and_parse`
  then moves the reasoning to the content, and `finish` repeats there what was streamed.
releases: [0.5.23, 1.0.1]
reproduction: reasoning_in_place_of_an_answer
signs:
  - parser: ling3
    case:
      - cut-off-*
      - forced-call-never-comes
      - no-answer
      - stop-string-in-reasoning
      - stops-without-closer
    fault: [reasoning-in-answer, stream-differs, text-added]
  - parser: ling3
    case: [continued-*, opener-in-answer*, 'thinking-off[null]']
    check: stream
    fault: text-added
