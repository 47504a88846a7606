id: vllm-messages-stop-sequence-unreported
engine: vllm
title: In Messages, a reply that a stop sequence ended says `end_turn`
cause: >-
  `messages_full_converter` and `message_stream_converter` in `entrypoints/anthropic/serving.py` go
  by the finish reason alone.
releases: [0.19.0, 0.24.0]
fixed_in: 0.29.0
matchers:
  - {api: messages, fault: protocol, reply: stop-sequence-unreported}
