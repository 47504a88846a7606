id: vllm-gemma4-call-in-one-step
engine: vllm
title: A streamed call that arrives in one step with the reasoning is lost
cause: >-
  `_handle_tool_call_end` in `tool_parsers/gemma4_tool_parser.py` finds no call under way, and sends
  nothing.
releases: [0.19.0]
fixed_in: 0.24.0
refs: [vllm-project/vllm#42875]
signs:
  - parser: gemma4
    tool_parser: gemma4
    case: '!tool-choice-*'
    check: calls
    fault: call-lost
    got: content nothing, streamed when .* in one step
  - parser: gemma4
    tool_parser: gemma4
    case: tool-call-after-text[false]
    check: stream
    fault: text-lost
    got: content nothing, streamed when ‹Let me look
