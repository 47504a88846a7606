id: sglang-command4-stream
engine: sglang
title: >-
  A stream keeps a repeated opener, and loses an answer that is cut off in the step of the closer
cause: >-
  `parse_streaming_increment` of `CohereCommand4Detector` in `parser/reasoning_parser.py` strips no
  opener, and returns at the closer. `finish` then drops what is left.
releases: [0.5.23, 1.0.1]
signs:
  - {parser: cohere_command4, case: opener-repeated, fault: stream-differs}
  - {parser: cohere_command4, case: cut-off-in-answer, check: stream, fault: text-lost}
