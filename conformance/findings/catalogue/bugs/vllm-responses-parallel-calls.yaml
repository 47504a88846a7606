id: vllm-responses-parallel-calls
engine: vllm
title: >-
  In Responses, `parallel_tool_calls: false` does not limit the reply to one call
cause: >-
  `entrypoints/openai/responses/protocol.py` only copies the field to the reply.
releases: [0.19.0, 0.24.0, 0.29.0]
fixed_in: 0.35.0
matchers:
  - api: responses
    traits: ['field:parallel_tool_calls', '!forced-call']
    fault: call-wrong
    reply: ['!arguments-empty', '!arguments-not-json']
