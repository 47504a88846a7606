id: vllm-basic-parser-quoted-opener
engine: vllm
title: A quoted opener discards all that came before it, and a stream differs from the whole reply
cause: >-
  `extract_reasoning` in `reasoning/basic_parsers.py` splits at the opener first. A stream drops an
  opener only if that comes alone.
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
reproduction: [opener_in_the_answer, opener_in_the_reasoning]
signs:
  - parser: [deepseek_r1, deepseek_v3, poolside_v1, step5, hy_v3]
    case: opener-in-answer
    fault: answer-in-reasoning
    got: ^reasoning ‹"\}›, content nothing
  - parser: [deepseek_r1, deepseek_v3, poolside_v1, step5, hy_v3]
    case: opener-in-answer
    fault: text-lost
    got: ^reasoning nothing, content ‹\{.*in one step
  - parser: [deepseek_r1, deepseek_v3, poolside_v1, step5, hy_v3]
    case: [opener-in-reasoning, opener-repeated]
    fault: stream-differs
  - release: 0.19.*
    parser: [gemma4, nemotron_v3, qwen3]
    case: [opener-in-answer, opener-in-answer-off]
    fault: [answer-in-reasoning, text-lost]
    got: ‹"\}›
  - release: 0.19.*
    parser: [nemotron_v3, qwen3]
    case: [opener-in-reasoning, opener-repeated, words-before-opener]
    fault: stream-differs
    got: ^reasoning ‹
  - parser: [ernie45, holo2]
    case: opener-in-answer
    fault: [answer-in-reasoning, text-lost]
  - {parser: holo2, case: [opener-in-*, opener-repeated], fault: stream-differs}
