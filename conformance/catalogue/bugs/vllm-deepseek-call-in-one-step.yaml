id: vllm-deepseek-call-in-one-step
engine: vllm
title: A streamed call that arrives in one step is lost, with the text before it
cause: >-
  `extract_tool_calls_streaming` in `tool_parsers/deepseekv31_tool_parser.py` and its V3 sibling
  takes it for the end of a call that never began.
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
reproduction: call_in_one_step
signs:
  - tool_parser: [deepseek_v3, deepseek_v31]
    check: calls
    fault: call-lost
    got: <｜tool▁calls▁end｜>› arrives in one step
  - tool_parser: [deepseek_v3, deepseek_v31]
    check: stream
    fault: [text-lost, stream-differs]
    got: (›, content nothing, streamed when ‹|when ‹Let me look).*<｜tool▁calls▁end｜>› arrives in one
  - tool_parser: [deepseek_v3, deepseek_v31]
    case: tool-call-ends-reasoning
    api: messages
    fault: text-lost
    got: <｜tool▁calls▁end｜>› arrives in one step
