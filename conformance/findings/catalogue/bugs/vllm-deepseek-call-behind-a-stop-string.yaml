id: vllm-deepseek-call-behind-a-stop-string
engine: vllm
title: >-
  On DeepSeek-V3.1 with a `stop` string of several characters, a streamed call leaks pieces of its
  markers
cause: >-
  The text runs behind the ids. `extract_tool_calls_streaming` in
  `tool_parsers/deepseekv31_tool_parser.py` finds a marker by its id, and takes it off by its text.
releases: [0.35.0, 0.36.0]
reproduction: deepseek_call_behind_a_stop_string
matchers:
  - tool_parser: deepseek_v31
    traits: [stop-string, call]
    fault: marker-leaked
    reply: '!reasoning-cut-short'
