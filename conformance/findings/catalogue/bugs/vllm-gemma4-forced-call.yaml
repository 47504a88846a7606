id: vllm-gemma4-forced-call
engine: vllm
title: With `tool_choice` required or named, prose gets through and no call is made
cause: >-
  `adjust_request` in `tool_parsers/gemma4_engine_tool_parser.py` sets no grammar, whether the tool
  is strict or not.
releases: [0.24.0, 0.29.0, 0.35.0, 0.36.0]
refs: [vllm-project/vllm#53363, vllm-project/vllm#50477]
workaround: >-
  On 0.36.0 in the chat API, also send `structured_outputs.structural_tag` with this JSON as a
  string, where NAME is the tool to call: `{"type": "structural_tag", "format": {"type": "tag",
  "begin": "<|tool_call>call:NAME{", "content": {"type": "any_text"}, "end": "}<tool_call|>"}}`.
reproduction: forced_call_is_not_forced
matchers:
  - {parser: [gemma4, thinkcheck], tool_parser: gemma4, check: forced, fault: unforced}
