id: vllm-responses-second-call
engine: vllm
title: In Responses, the openai SDK's stream helper raises AssertionError at a second call
cause: >-
  Before each call, `_process_simple_streaming_events` in `entrypoints/openai/responses/serving.py`
  ends the item under way as a message, even if that is a call.
releases: [0.19.0]
fixed_in: 0.35.0
matchers:
  - {api: responses, traits: call, fault: protocol, reply: sdk-raises, error: ^AssertionError}
