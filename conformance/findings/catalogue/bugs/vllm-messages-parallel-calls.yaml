id: vllm-messages-parallel-calls
engine: vllm
title: In Messages, `disable_parallel_tool_use` does not limit the reply to one call
cause: >-
  `AnthropicToolChoice` in `entrypoints/anthropic/protocol.py` has no such field.
releases: [0.19.0, 0.24.0]
fixed_in: 0.29.0
matchers:
  - api: messages
    traits: ['field:parallel_tool_calls', '!forced-call']
    fault: call-wrong
    reply: ['!arguments-empty', '!arguments-not-json']
