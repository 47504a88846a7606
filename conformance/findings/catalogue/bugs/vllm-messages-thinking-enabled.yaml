id: vllm-messages-thinking-enabled
engine: vllm
title: In Messages, `thinking` does not turn thinking on
cause: >-
  `_handle_thinking` in `entrypoints/anthropic/serving.py` sets a budget at most. Where the parser
  offers none, as on DeepSeek-V3.1, `enabled` gets HTTP 400. Up to 0.29.0 the request has no such
  field.
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
refs: [vllm-project/vllm#53058]
searched: vllm Anthropic /v1/messages thinking enabled does not set enable_thinking
workaround: >-
  On Gemma 4 with 0.35.0 or 0.36.0, send `output_config.effort` as well, and on 0.35.0 set
  `thinking` to `{type: adaptive}`.
reproduction: messages_thinking_enabled
matchers:
  - {api: messages, fault: switch-ignored, prompt_state: closed}
