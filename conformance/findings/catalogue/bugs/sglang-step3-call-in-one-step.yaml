id: sglang-step3-call-in-one-step
engine: sglang
title: >-
  On Step 3, a streamed call that arrives in one step is lost
cause: >-
  `parse_streaming_increment` in `function_call/step3_detector.py` returns when it has seen the
  marker, and reads the call only in later steps.
releases: [0.5.23, 1.0.1]
refs: [sgl-project/sglang#34925]
searched: >-
  step3 tool parser steptml parameter stripped, value with < dropped, streaming call in one chunk
  has no arguments
reproduction: step3_call_in_one_step
matchers:
  - parser: step3
    tool_parser: step3
    traits: call
    fault: [call-lost, text-lost, stream-differs]
    several_tokens_in_a_step: true
