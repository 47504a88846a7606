id: vllm-basic-parser-quoted-opener
engine: vllm
title: A quoted opener discards all that came before it, and a stream differs from the whole reply
cause: >-
  `extract_reasoning` in `reasoning/basic_parsers.py` splits at the opener first. A stream drops an
  opener only if that comes alone.
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
searched: >-
  repeated <think> start token kept in reasoning_content when the prompt already ends with <think>
reproduction: [opener_in_the_answer, opener_in_the_reasoning]
matchers:
  - parser: [deepseek_r1, deepseek_v3, poolside_v1, step5, hy_v3]
    traits: [answer-has-opener, thinking-on]
    fault: answer-in-reasoning
    reply: content-empty
  - parser: [deepseek_r1, deepseek_v3, poolside_v1, step5, hy_v3]
    traits: [answer-has-opener, thinking-on]
    fault: text-lost
    reply: reasoning-empty
    several_tokens_in_a_step: true
  - parser: [deepseek_r1, deepseek_v3, poolside_v1, step5, hy_v3]
    traits: reasoning-has-opener
    fault: stream-differs
  - parser: [deepseek_r1, deepseek_v3, poolside_v1, step5, hy_v3]
    traits: opener-repeated
    fault: stream-differs
  - release: '0.19.*'
    parser: [gemma4, nemotron_v3, qwen3]
    traits: answer-has-opener
    fault: answer-in-reasoning
  - release: '0.19.*'
    parser: [gemma4, nemotron_v3, qwen3]
    traits: answer-has-opener
    fault: text-lost
    streamed: false
  - release: '0.19.*'
    parser: [nemotron_v3, qwen3]
    traits: reasoning-has-opener
    fault: stream-differs
    reply: '!reasoning-empty'
  - release: '0.19.*'
    parser: [nemotron_v3, qwen3]
    traits: opener-repeated
    fault: stream-differs
    reply: '!reasoning-empty'
  - {parser: [ernie45, holo2], traits: answer-has-opener, fault: [answer-in-reasoning, text-lost]}
  - {parser: holo2, traits: answer-has-opener, fault: stream-differs}
  - {parser: holo2, traits: reasoning-has-opener, fault: stream-differs}
  - {parser: holo2, traits: opener-repeated, fault: stream-differs}
