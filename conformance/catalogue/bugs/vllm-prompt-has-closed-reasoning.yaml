id: vllm-prompt-has-closed-reasoning
engine: vllm
title: >-
  After a continued answer, or with `reasoning_effort` or `enable_thinking` on DeepSeek-V3.1, an
  unstreamed answer is returned as reasoning
cause: >-
  `extract_reasoning` never sees the prompt. An effort sets `enable_thinking`, which
  `reasoning/deepseek_v3_reasoning_parser.py` reads and the template does not.
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
reproduction: prompt_that_has_closed_reasoning
signs:
  - parser: [deepseek_r1, deepseek_v3, poolside_v1, hy_v3, k2_horizon, minimax_m3, kimi_k3]
    case: [continued-answer-on, continued-without-reasoning-on]
    check: [gate, split]
    status: fail
    fault: answer-in-reasoning
  - parser: deepseek_v3
    case: [reasoning-effort-low, other-models-switch]
    check: [gate, split]
    fault: answer-in-reasoning
  - parser: deepseek_v3
    case: ['*-off', '*-off[*]', '*[false]', tool-call-by-default]
    served: '*enable_thinking*true*'
    check: [gate, split, calls]
    fault: [answer-in-reasoning, marker-leaked, call-lost]
    got: ^(no call; )?reasoning ‹
  - {parser: [ernie45, holo2, hy_v4, step3], case: continued-answer-on, fault: stream-differs}
  - {parser: minimax_m2_append_think, case: continued-*, fault: stream-differs}
