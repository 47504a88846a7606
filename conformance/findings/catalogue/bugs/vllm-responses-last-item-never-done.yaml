id: vllm-responses-last-item-never-done
engine: vllm
title: >-
  On Gemma 4 in Responses, a stream never ends its message, and the openai SDK's stream helper
  raises
cause: >-
  `_process_simple_streaming_events` in `entrypoints/openai/responses/serving.py` ends the message
  only if the last delta has text. The reasoning parser sends an empty one for the stop token.
releases: [0.19.0]
fixed_in: 0.35.0
matchers:
  - {api: responses, fault: protocol, reply: sdk-raises, error: unfinished output items}
