id: vllm-stop-string-delays-text
engine: vllm
title: >-
  With a `stop` string of several characters, a stream loses the end of the reasoning, and the
  closer or a piece of it leaks into the answer
cause: >-
  The text runs behind the ids. `extract_reasoning_streaming` in `reasoning/basic_parsers.py` goes
  by the ids, and drops the text that comes with the closer's.
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
refs: [vllm-project/vllm#51641]
reproduction: stop_string_that_never_comes
matchers:
  - parser: [deepseek_r1, deepseek_v3, poolside_v1, step5, hy_v3]
    check: stream
    traits: [stop-string, '!meets-stop-string']
    fault: [text-lost, reasoning-in-answer]
    reply: '!content-empty'
    several_tokens_in_a_step: false
  - release: '0.19.*'
    parser: [nemotron_v3, qwen3]
    family: '!smollm3'
    check: stream
    traits: [stop-string, '!meets-stop-string']
    fault: [text-lost, reasoning-in-answer, marker-leaked]
    reply: '!content-empty'
    several_tokens_in_a_step: false
  - release: '0.19.*'
    parser: gemma4
    traits: [stop-string, '!meets-stop-string', thinking-on, '!call']
    fault: reasoning-in-answer
    reply: '!reasoning-empty'
  - release: '0.19.*'
    parser: qwen3
    family: '!smollm3'
    traits: meets-stop-string
    fault: stream-differs
  - release: '0.19.*'
    parser: [gemma4, nemotron_v3]
    check: stream
    traits: [stop-string, call]
    fault: [marker-leaked, text-lost]
    reply: ['!reasoning-right', '!reasoning-empty']
    several_tokens_in_a_step: false
  - {parser: holo2, traits: [stop-string, '!meets-stop-string'], fault: [text-lost, stream-differs]}
  - parser: hy_v3
    traits: [stop-string, call]
    fault: [text-lost, call-lost]
    reply: reasoning-cut-short
  - parser: [deepseek_r1, deepseek_v3, holo2, hy_v3, poolside_v1, step5]
    traits: [stop-string, '!call']
    fault: [marker-leaked, stream-differs]
    reply: [reasoning-right, '!content-empty']
    streamed: true
    several_tokens_in_a_step: false
  - release: '0.19.*'
    parser: [nemotron_v3, qwen3]
    family: '!smollm3'
    traits: [meets-stop-string, '!call']
    fault: marker-leaked
    reply: '!content-empty'
    streamed: true
    several_tokens_in_a_step: false
