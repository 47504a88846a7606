id: vllm-messages-system-role-refused
engine: vllm
title: In Messages, a system message among the messages, as Claude Code sends it, gets HTTP 400
cause: >-
  `AnthropicMessage` in `entrypoints/anthropic/protocol.py` allows only the roles `user` and
  `assistant`.
releases: [0.19.0]
fixed_in: 0.24.0
matchers:
  - {api: messages, fault: refused, error: Input should be 'user' or 'assistant'}
