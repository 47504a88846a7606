id: vllm-granite-stream
engine: vllm
title: >-
  With the `granite` parser, a stream loses or misplaces text unless the reply starts with the
  opener and each marker comes word by word
cause: >-
  `extract_reasoning_streaming` in `reasoning/granite_reasoning_parser.py` finds the markers by
  offsets that hold only then, and never sends what it has held back. A whole reply is searched with
  a pattern.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm granite reasoning parser is_reasoning_end structured output not applied, streaming loses text
reproduction: granite_stream_in_one_step
matchers:
  - {parser: granite, check: stream, fault: text-lost}
  - {parser: granite, traits: empty-reasoning, fault: stream-differs}
  - {parser: granite, traits: [stop-string, '!meets-stop-string'], fault: stream-differs}
  - {parser: granite, traits: reasoning-has-opener, fault: stream-differs}
  - {parser: granite, traits: text-before-opener, fault: stream-differs}
