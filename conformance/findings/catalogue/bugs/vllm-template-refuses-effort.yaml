id: vllm-template-refuses-effort
engine: vllm
title: >-
  A `reasoning_effort` that the template does not know gets HTTP 400: `high` on Qwen3.8, and `none`
  on Hy3
cause: >-
  The publisher's template raises on any effort but its own, and `build_chat_params` in
  `entrypoints/openai/chat_completion/protocol.py` passes the effort on as it is.
releases: [0.35.0, 0.36.0]
reproduction: effort_that_the_template_refuses
matchers:
  - traits: ['field:reasoning_effort', '!effort-none']
    fault: refused
    reply: template-refuses-it
    error: (?i)reasoning.effort
  - {family: 'hy3*', traits: effort-none, fault: refused, reply: template-refuses-it}
