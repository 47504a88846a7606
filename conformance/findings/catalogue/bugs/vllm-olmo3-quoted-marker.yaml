id: vllm-olmo3-quoted-marker
engine: vllm
title: In a stream, a quoted marker is deleted and moves text to the other side
cause: >-
  `process_buffer` in `reasoning/olmo3_reasoning_parser.py` changes state at each marker, wherever
  it stands.
releases: [0.35.0, 0.36.0]
refs: [vllm-project/vllm#48971]
searched: >-
  vllm olmo3 reasoning parser streaming loses content after </think>, truncated reasoning returned
  as content
matchers:
  - parser: olmo3
    check: stream
    traits: answer-has-closer
    fault: [text-lost, answer-in-reasoning, marker-leaked]
    several_tokens_in_a_step: false
  - parser: olmo3
    check: stream
    traits: answer-has-opener
    fault: [text-lost, answer-in-reasoning, marker-leaked]
    several_tokens_in_a_step: false
  - parser: olmo3
    check: stream
    traits: reasoning-has-opener
    fault: [text-lost, answer-in-reasoning, marker-leaked]
    several_tokens_in_a_step: false
