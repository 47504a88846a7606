id: sglang-tool-marker-in-reasoning
engine: sglang
title: >-
  Reasoning that drafts a call, or with `qwen3_coder` only mentions the tool marker, loses the
  answer
cause: >-
  With `qwen3`, `qwen3-thinking` and `nemotron_3`, `BaseReasoningFormatDetector` in
  `parser/reasoning_parser.py` ends reasoning at `<tool_call>`. The tool parser's `detect_and_parse`
  keeps only the text before a call.
releases: [1.0.1]
reproduction: [call_drafted_in_reasoning, tool_marker_in_reasoning]
signs:
  - case: [tool-marker-in-reasoning, tool-call-drafted-in-reasoning]
    fault: [text-lost, stream-differs]
    got: ^reasoning ‹(No|Maybe)›
  - {case: tool-call-drafted-in-reasoning, fault: call-wrong}
  - case: [tool-marker-in-reasoning, tool-call-drafted-in-reasoning]
    fault: too-early
    got: 'token ‹<[^›]*tool'
  - parser: [k2_horizon, kimi_k3]
    case: [tool-marker-in-reasoning, tool-call-drafted-in-reasoning]
    fault: too-early
  - {parser: k2_horizon, case: tool-call-drafted-in-reasoning, fault: marker-leaked}
