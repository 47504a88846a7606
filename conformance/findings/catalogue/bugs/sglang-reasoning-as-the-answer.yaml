id: sglang-reasoning-as-the-answer
engine: sglang
title: >-
  On Ling 3 and Xing 4, reasoning that no answer follows, as at the token limit, is returned as the
  answer, and a stream sends it twice
cause: >-
  `Ling3Detector` and `Xing4_0Detector` in `parser/reasoning_parser.py` set
  `force_nonempty_content`. `detect_and_parse` then moves the reasoning to the content. `finish`
  repeats there what was streamed, though on Xing 4 not after a closer.
releases: [0.5.23, 1.0.1]
searched: sglang force_nonempty_content streaming duplicates reasoning as content Ling3 Xing4
intended:
  source: >-
    The docstrings of both detectors call the move a fallback or a safety net. Neither says that a
    stream repeats the text.
  harmless:
    - {traits: '!call', fault: [reasoning-in-answer, text-added], streamed: false}
reproduction: [reasoning_in_place_of_an_answer, unclosed_reasoning_streamed_twice]
merged:
  sglang-ling3-reasoning-as-the-answer:
    - parser: ling3
      traits: [no-closer, '!call']
      fault: [reasoning-in-answer, stream-differs, text-added]
    - {parser: ling3, traits: no-answer, fault: [reasoning-in-answer, stream-differs, text-added]}
    - parser: ling3
      traits: meets-stop-string
      fault: [reasoning-in-answer, stream-differs, text-added]
    - {parser: ling3, check: stream, traits: continued, fault: text-added}
    - {parser: ling3, check: stream, traits: answer-has-opener, fault: text-added}
    - {parser: ling3, check: stream, traits: switch-null, fault: text-added}
    - {parser: ling3, traits: [call, reasoning-drafts-call], fault: reasoning-in-answer}
  sglang-xing4-reasoning-as-the-answer:
    - parser: xing4_0
      traits: [no-closer, '!call']
      fault: [reasoning-in-answer, stream-differs, text-added]
    - {parser: xing4_0, traits: no-answer, fault: [reasoning-in-answer, stream-differs, text-added]}
    - parser: xing4_0
      traits: meets-stop-string
      fault: [reasoning-in-answer, stream-differs, text-added]
