id: vllm-olmo3-quoted-marker
engine: vllm
title: In a stream, a quoted marker is deleted and moves text to the other side
cause: >-
  `process_buffer` in `reasoning/olmo3_reasoning_parser.py` changes state at each marker, wherever
  it stands.
releases: [0.35.0, 0.36.0]
signs:
  - parser: olmo3
    case: [closer-in-answer, opener-in-answer, opener-in-reasoning]
    check: stream
    fault: [text-lost, answer-in-reasoning, marker-leaked]
    got: token by token
