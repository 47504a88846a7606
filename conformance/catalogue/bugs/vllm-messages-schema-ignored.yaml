id: vllm-messages-schema-ignored
engine: vllm
title: In Messages, the schema is never enforced
cause: '`AnthropicMessagesRequest` in `entrypoints/anthropic/protocol.py` has no `output_config`.'
releases: [0.19.0]
fixed_in: 0.24.0
signs:
  - {release: 0.19.*, api: messages, case: ['!thinking-skipped', '!continued-without-reasoning-on'], fault: bypass, got: ^false$|Oslo\.›$}
  - {release: 0.19.*, parser: qwen3, api: messages, case: continued-without-reasoning-on, fault: bypass}
