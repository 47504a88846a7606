id: vllm-stream-drops-a-quoted-call
engine: vllm
title: With no tools offered, a stream drops text that looks like a call, and a whole reply keeps it
cause: >-
  `_check_skip_tool_parsing` in `parser/engine/parser_engine.py` turns call parsing off only if the
  request has tools. The stream's call is then parsed, and `parser/abstract_parser.py` discards it.
releases: [0.24.0]
fixed_in: 0.29.0
matchers:
  - tool_parser: [gemma4, qwen3_coder]
    api: [chat, responses]
    traits: [quoted-call, '!tools']
    fault: stream-differs
    reply: [reasoning-right, '!content-has-tool-marker']
