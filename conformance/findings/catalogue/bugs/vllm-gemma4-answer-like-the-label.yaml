id: vllm-gemma4-answer-like-the-label
engine: vllm
title: An answer whose first line is `thought` is lost, or streamed as reasoning
cause: >-
  `_preprocess_feed` in `parser/gemma4.py` invents an opener before that word, even as the tool
  parser.
releases: [0.24.0, 0.29.0, 0.35.0, 0.36.0]
reproduction: answer_that_starts_like_the_label
matchers:
  - {parser: gemma4, traits: answer-starts-like-label, fault: [text-lost, answer-in-reasoning]}
  - parser: thinkcheck
    tool_parser: gemma4
    traits: answer-starts-like-label
    fault: [text-lost, answer-in-reasoning]
