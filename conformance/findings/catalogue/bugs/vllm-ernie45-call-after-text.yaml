id: vllm-ernie45-call-after-text
engine: vllm
title: >-
  On ERNIE 4.5, a whole reply loses a call that follows an answer
cause: >-
  `extract_reasoning` in `reasoning/ernie45_reasoning_parser.py` keeps only what stands between
  `<response>` and `</response>`.
releases: [0.35.0, 0.36.0]
searched: vllm ernie45 parser <response> tags, tool call lost, several tool calls in one delta
reproduction: ernie_call_after_text
matchers:
  - {parser: ernie45, traits: text-before-call, fault: [call-lost, text-lost, stream-differs]}
