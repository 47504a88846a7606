id: vllm-gemma4-streamed-call-without-thinking
engine: vllm
title: With thinking off, a streamed call arrives as content
cause: >-
  The stream waits for a closer before it asks the tool parser, as `is_reasoning_end` in
  `reasoning/basic_parsers.py` does.
releases: [0.19.0]
fixed_in: 0.24.0
signs:
  - parser: gemma4
    case: ['*-off', '*[false]', tool-call-by-default, tool-call-without-reasoning]
    api: '!responses'
    fault: [call-lost, marker-leaked, stream-differs]
    got: reasoning nothing, content ‹(Let me look\.)?<\|tool_call>.*token by token
  - parser: gemma4
    api: messages
    fault: [call-lost, marker-leaked, stream-differs]
    got: reasoning nothing, content ‹(Let me look\.)?<\|tool_call>.*token by token
