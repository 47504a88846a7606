id: vllm-hunyuan-streamed-call
engine: vllm
title: A stream sends `<tool_calls>` as content, and with text before it the whole call
cause: >-
  `extract_tool_calls_streaming` in `tool_parsers/hunyuan_a13b_tool_parser.py` passes all on until
  the content is the marker and a bracket.
releases: [0.35.0, 0.36.0]
searched: vllm hunyuan_a13b tool parser streams <tool_calls> as content
reproduction: hunyuan_marker_of_a_streamed_call
matchers:
  - parser: hunyuan_a13b
    tool_parser: hunyuan_a13b
    traits: [call, '!stop-string']
    fault: [marker-leaked, call-lost]
    reply: [content-has-tool-marker, '!reasoning-empty']
    streamed: true
