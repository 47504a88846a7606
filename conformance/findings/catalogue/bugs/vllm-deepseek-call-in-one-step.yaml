id: vllm-deepseek-call-in-one-step
engine: vllm
title: A streamed call that arrives in one step is lost, with the text before it
cause: >-
  `extract_tool_calls_streaming` in `tool_parsers/deepseekv31_tool_parser.py` and its V3 sibling
  takes it for the end of a call that never began.
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
refs: [vllm-project/vllm#48020]
searched: vllm deepseek_v31 streaming tool call dropped when the whole call arrives in one delta
reproduction: call_in_one_step
matchers:
  - tool_parser: [deepseek_v3, deepseek_v31]
    check: calls
    fault: call-lost
    several_tokens_in_a_step: true
  - release: '!0.19.*'
    tool_parser: [deepseek_v3, deepseek_v31]
    check: stream
    traits: call
    fault: [text-lost, stream-differs]
    several_tokens_in_a_step: true
  - tool_parser: [deepseek_v3, deepseek_v31]
    check: stream
    traits: call
    fault: [text-lost, stream-differs]
    reply: '!reasoning-empty'
    several_tokens_in_a_step: true
  - tool_parser: [deepseek_v3, deepseek_v31]
    check: stream
    traits: [call, prompt-closed]
    fault: [text-lost, stream-differs]
    several_tokens_in_a_step: true
