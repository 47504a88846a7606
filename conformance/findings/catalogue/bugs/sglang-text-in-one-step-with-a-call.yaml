id: sglang-text-in-one-step-with-a-call
engine: sglang
title: A stream loses the text that arrives in one step with a call's marker, as it can with drafts
cause: >-
  Once its buffer holds the marker, `parse_streaming_increment` returns no text. It is in
  `function_call/base_format_detector.py`, which `qwen` uses, and in both DeepSeek detectors.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang streaming drops normal text before tool call marker in the same chunk
  parse_streaming_increment
workaround: >-
  On Qwen3, do not stream requests with tools.
reproduction: text_in_one_step_with_a_call
matchers:
  - api: '!ollama'
    check: stream
    traits: text-before-call
    fault: text-lost
    reply: content-empty
    several_tokens_in_a_step: true
