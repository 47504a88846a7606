id: vllm-seed-oss-line-break-trimmed
engine: vllm
title: On Seed-OSS, an argument loses a line break at its start or its end
cause: >-
  `_trim_wrapping_newlines` in `parser/qwen3.py` takes off the line breaks that Qwen's template
  writes around a value. `parser/seed_oss.py` inherits that, and its template writes none.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm seed_oss tool parser parameter newline trimmed, Python list literal returned as string
reproduction: seed_oss_last_line_break
matchers:
  - {tool_parser: seed_oss, traits: argument-has-spaces, fault: call-wrong}
