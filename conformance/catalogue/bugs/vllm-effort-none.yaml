id: vllm-effort-none
engine: vllm
title: 'With `reasoning_effort: none`, the content is null'
cause: >-
  The effort sets `include_reasoning: false`, so the schema applies at once, while the template
  still thinks.
releases: [0.19.0]
fixed_in: 0.24.0
signs:
  - parser: [qwen3, nemotron_v3]
    case: reasoning-effort-none
    api: chat
    check: [prompt, gate]
    fault: too-early
