id: vllm-template-refuses-turn-without-reasoning
engine: vllm
title: On K2 Horizon, an earlier assistant message that lacks its reasoning gets HTTP 400
cause: >-
  The publisher's template raises on such a message, and vLLM does not give it an empty reasoning.
releases: [0.35.0, 0.36.0]
searched: K2 Horizon chat template 400 assistant message missing reasoning field
reproduction: earlier_turn_without_reasoning
matchers:
  - family: 'k2-horizon*'
    fault: refused
    reply: template-refuses-it
    error: (?i)assistant message (needs its reasoning|is missing a thinking field)
