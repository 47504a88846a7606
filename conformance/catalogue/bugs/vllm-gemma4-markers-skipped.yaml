id: vllm-gemma4-markers-skipped
engine: vllm
title: With thinking on and no tools, the reasoning is returned as the answer
cause: >-
  Gemma 4's markers are special tokens, and only `adjust_request` in
  `tool_parsers/gemma4_tool_parser.py` turns `skip_special_tokens` off.
releases: [0.19.0]
fixed_in: 0.24.0
refs: [vllm-project/vllm#38858, vllm-project/vllm#39027]
signs:
  - parser: gemma4
    fault: [reasoning-in-answer, marker-leaked, text-added]
    got: ^reasoning nothing, content ‹thought
  - parser: gemma4
    check: stream
    fault: [reasoning-in-answer, text-added]
    got: streamed when ‹<\|channel>.* in one step
  - parser: gemma4
    case:
      - '*-before-opener'
      - answer-ends-in-a-replacement-character
      - closer-token-in-answer
      - cut-off-in-label
      - stop-string-in-reasoning
      - stops-without-closer
    fault: stream-differs
  - {parser: gemma4, case: closer-in-answer, fault: answer-in-reasoning}
  - {parser: gemma4, case: closer-token-in-answer, api: [messages, responses], fault: text-lost}
