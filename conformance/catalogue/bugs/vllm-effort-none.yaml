id: vllm-effort-none
engine: vllm
title: 'With `reasoning_effort: none` the model still thinks, and with a schema the content is null'
cause: >-
  The effort reaches the template as it is, and not as its switch. It sets `include_reasoning:
  false`, so the schema applies at once.
releases: [0.19.0]
fixed_in: 0.24.0
signs:
  - parser: [qwen3, nemotron_v3]
    case: reasoning-effort-none
    api: chat
    check: [prompt, gate]
    fault: too-early
  - parser: [qwen3, nemotron_v3]
    case: reasoning-effort-none
    api: chat
    check: split
    fault: text-lost
  - {case: reasoning-effort-none, fault: refused, got: Unexpected reasoning effort none}
