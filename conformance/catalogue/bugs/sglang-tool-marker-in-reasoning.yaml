id: sglang-tool-marker-in-reasoning
engine: sglang
title: >-
  Reasoning that drafts a call, or with some tool parsers only mentions their marker, loses the
  answer
cause: >-
  `BaseReasoningFormatDetector` in `parser/reasoning_parser.py` ends reasoning at a parser's
  `tool_start_token`, as deepseek-recipe does for DeepSeek V4, and `minimax-append-think` hands all of
  it on. The tool parser keeps only the text before a call.
releases: [0.5.23, 1.0.1]
reproduction: [call_drafted_in_reasoning, tool_marker_in_reasoning]
signs:
  - case: [tool-marker-in-reasoning, tool-call-drafted-in-reasoning]
    fault: [text-lost, stream-differs]
    got: ^reasoning ‹(No|Maybe)›
  - {case: [tool-marker-in-reasoning, tool-call-drafted-in-reasoning], fault: call-wrong}
  - case: [tool-marker-in-reasoning, tool-call-drafted-in-reasoning]
    fault: too-early
    got: 'token ‹<[^›]*tool'
  - parser: [k2_horizon, kimi_k3]
    case: [tool-marker-in-reasoning, tool-call-drafted-in-reasoning]
    fault: too-early
  - {parser: k2_horizon, case: tool-call-drafted-in-reasoning, fault: marker-leaked}
  - {parser: ernie55, case: tool-call-drafted-in-reasoning, fault: marker-leaked}
  - {parser: minimax-append-think, case: tool-*-in-reasoning, fault: text-lost, got: ‹<think>(No|Maybe)›}
