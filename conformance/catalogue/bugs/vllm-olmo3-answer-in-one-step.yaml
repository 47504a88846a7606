id: vllm-olmo3-answer-in-one-step
engine: vllm
title: A stream loses the text that follows the closer in its last step
cause: >-
  `process_buffer` in `reasoning/olmo3_reasoning_parser.py` returns the reasoning and keeps the rest
  for a next step.
releases: [0.35.0, 0.36.0]
signs:
  - parser: olmo3
    case: '!cut-off-like-marker'
    check: stream
    fault: text-lost
    got: 'content nothing, streamed when .* in one step'
  - parser: olmo3
    case: long-stop-string-delays-text
    fault: text-lost
    got: content nothing, streamed token
