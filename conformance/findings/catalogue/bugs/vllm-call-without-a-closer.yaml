id: vllm-call-without-a-closer
engine: vllm
title: >-
  A call that stands before the closer, or has none before it, is returned as reasoning
cause: '`reasoning/basic_parsers.py` ends reasoning only at the closer.'
advisory: true
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
refs: [vllm-project/vllm#39056]
reproduction: call_without_a_closer
matchers:
  - parser: [deepseek_r1, poolside_v1, step5]
    traits: call-ends-reasoning
    fault: [call-lost, marker-leaked]
    reply: reasoning-has-tool-marker
  - parser: deepseek_v3
    api: '!responses'
    traits: call-ends-reasoning
    fault: [call-lost, marker-leaked]
    reply: reasoning-has-tool-marker
  - release: '0.19.*'
    parser: [gemma4, nemotron_v3, qwen3]
    traits: call-ends-reasoning
    fault: [call-lost, marker-leaked]
    reply: reasoning-has-tool-marker
  - {parser: [hy_v3, minimax_m3], traits: call-ends-reasoning, fault: [call-lost, marker-leaked]}
  - {parser: kimi_k3, traits: call-ends-reasoning, fault: [call-lost, marker-leaked]}
  - parser: [ernie45, hy_v4, step3]
    traits: call-ends-reasoning
    fault: [call-lost, marker-leaked]
  - parser: [deepseek_r1, deepseek_v3, ernie45, hunyuan_a13b, hy_v3, hy_v4, kimi_k3, minimax_m3,
      poolside_v1, step3, step5]
    traits: [call, reasoning-drafts-call]
    fault: [call-lost, marker-leaked]
    reply: reasoning-has-tool-marker
  - release: '0.19.*'
    parser: [gemma4, nemotron_v3, qwen3]
    traits: [call, reasoning-drafts-call]
    fault: [call-lost, marker-leaked]
    reply: reasoning-has-tool-marker
