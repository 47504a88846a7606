id: vllm-muse-quoted-header
engine: vllm
title: >-
  A message header that is quoted in ordinary tokens is deleted, or moves text to the other side
cause: >-
  `reasoning/muse_reasoning_parser.py` finds headers in text, with other patterns for a stream than
  for a whole reply. `parser/muse.py` gets ids only in a stream.
releases: [0.35.0, 0.36.0]
signs:
  - parser: [muse, muse_glimmer, musespark]
    case: [closer-in-answer, closer-spelled-out, opener-in-answer, opener-in-reasoning]
    check: [split, stream]
    fault: [text-lost, answer-in-reasoning, stream-differs]
