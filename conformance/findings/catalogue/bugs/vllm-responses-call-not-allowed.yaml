id: vllm-responses-call-not-allowed
engine: vllm
title: >-
  In Responses, text that looks like a call is returned as one with no tools offered, or in a stream
  with `tool_choice` none
cause: >-
  `_parse_tool_calls` in `parser/abstract_parser.py` does not ask whether there are tools, and
  `_process_simple_streaming_events` in `entrypoints/openai/responses/serving.py` reads neither
  those nor `tool_choice`.
releases: [0.19.0]
fixed_in: 0.24.0
matchers:
  - {api: responses, traits: quoted-call, fault: call-wrong}
