id: sglang-harmony-forced-call
engine: sglang
title: A forced call, or a call of a strict tool, is refused or returned as content
cause: >-
  The grammar starts after `<|end|>` and refuses `<|start|>assistant`, which `has_tool_call` in
  `function_call/gpt_oss_detector.py` looks for in a whole reply. xgrammar's harmony tag also lets
  the model stop with no call.
releases: [0.5.23, 1.0.1]
searched: sglang gpt-oss tool_choice required fails, harmony structural tag
workaround: >-
  For a strict tool with `tool_choice: auto`, use the Responses API, and to force a call, serve
  GPT-OSS with vLLM 0.36.0.
reproduction: [forced_harmony_call, strict_harmony_call]
matchers:
  - {parser: gpt-oss, check: forced, fault: too-early, refused_token: '<|start|>'}
