id: sglang-opener-not-at-the-start
engine: sglang
title: An opener that is not at the start is kept in a whole reply, and dropped from a stream
cause: >-
  In `parser/reasoning_parser.py`, `_detect_and_parse_impl` strips it only at the start, and
  `_parse_streaming_increment_impl` anywhere.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang GLM-4.5 newline before <think>, <think> tag leaks into reasoning_content non-streaming
reproduction: [words_before_the_opener, opener_in_streamed_reasoning]
matchers:
  - {api: '!ollama', traits: text-before-opener, fault: stream-differs}
  - {api: '!ollama', traits: reasoning-has-opener, fault: stream-differs}
  - {traits: text-before-opener, fault: marker-leaked, reply: '!reasoning-empty'}
