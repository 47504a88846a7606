id: vllm-last-delta-has-a-null-type
engine: vllm
title: >-
  The openai SDK's stream helper raises AssertionError if the last step holds some of a call's
  arguments
cause: >-
  `_create_remaining_args_delta` in `entrypoints/openai/chat_completion/serving.py` writes `"type":
  null` into that delta, and the SDK takes it for the call's type.
releases: [0.19.0]
fixed_in: 0.24.0
matchers:
  - api: chat
    traits: call
    fault: protocol
    reply: sdk-raises
    streamed: true
    error: ^AssertionError
