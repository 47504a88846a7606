id: vllm-stop-string-delays-text
engine: vllm
title: >-
  With any `stop` string, a stream loses the end of the reasoning, and the closer or a piece of it
  leaks into the answer
cause: >-
  The text runs behind the ids. `extract_reasoning_streaming` in `reasoning/basic_parsers.py` goes
  by the ids, and drops the text that comes with the closer's.
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
refs: [vllm-project/vllm#51641]
reproduction: stop_string_that_never_comes
signs:
  - parser: [deepseek_r1, deepseek_v3, poolside_v1, step5, hy_v3]
    case: '*stop-string-delays-text*'
    check: stream
    fault: [text-lost, reasoning-in-answer]
    got: content ‹.*>.*token by token
  - release: 0.19.*
    parser: [nemotron_v3, qwen3]
    family: '!smollm3'
    case: '*stop-string-delays-text*'
    check: stream
    fault: [text-lost, reasoning-in-answer, marker-leaked]
    got: content ‹.*>.*token by token
  - release: 0.19.*
    parser: gemma4
    case: stop-string-delays-text[true]
    fault: reasoning-in-answer
    got: ^reasoning ‹Any
  - release: 0.19.*
    parser: qwen3
    family: '!smollm3'
    case: stop-string-in-reasoning
    fault: stream-differs
  - release: 0.19.*
    parser: [gemma4, nemotron_v3]
    case: stop-string-delays-text-of-a-call
    check: stream
    fault: [marker-leaked, text-lost]
    got: I need the forec\w?›.*token by token
  - {parser: holo2, case: '*stop-string-delays-text*', fault: [text-lost, stream-differs]}
  - parser: hy_v3
    case: stop-string-delays-text-of-a-call
    fault: [text-lost, call-lost]
    got: reasoning ‹I need the forec›
