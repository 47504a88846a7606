id: vllm-step3-call-in-one-step
engine: vllm
title: >-
  On Step 3, a streamed call that arrives in one step has no arguments
cause: >-
  `extract_tool_calls_streaming` in `tool_parsers/step3_tool_parser.py` returns when it has sent the
  name, and reads on only in later steps.
releases: [0.35.0, 0.36.0]
refs: [vllm-project/vllm#55082]
searched: >-
  step3 tool parser steptml parameter stripped, value with < dropped, streaming call in one chunk
  has no arguments
reproduction: step3_call_in_one_step
matchers:
  - parser: step3
    tool_parser: step3
    fault: [call-lost, call-wrong, stream-differs, text-lost]
    reply: arguments-empty
    several_tokens_in_a_step: true
