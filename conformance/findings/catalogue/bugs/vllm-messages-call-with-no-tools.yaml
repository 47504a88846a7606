id: vllm-messages-call-with-no-tools
engine: vllm
title: In Messages with no tools, text that looks like a call is lost, or is streamed as a call
cause: >-
  `_convert_tool_choice` in `entrypoints/anthropic/serving.py` leaves `tool_choice` empty. The code
  that parses calls takes that for `auto`. It is in `entrypoints/openai/engine/serving.py` in
  0.19.0, and in `parser/abstract_parser.py` later.
releases: [0.19.0, 0.24.0, 0.29.0]
fixed_in: 0.35.0
matchers:
  - api: messages
    traits: [quoted-call, '!tools']
    fault: stream-differs
    reply: content-has-tool-marker
  - release: '!0.19.*'
    api: messages
    traits: [quoted-call, '!tools']
    fault: [call-wrong, stream-differs]
    streamed: true
    several_tokens_in_a_step: false
