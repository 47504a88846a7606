id: vllm-responses-reasoning-lost-in-one-step
engine: vllm
title: In Responses, a stream loses the reasoning that arrives in one step with its closer
cause: >-
  `_process_simple_streaming_events` in `entrypoints/openai/responses/serving.py` asks the tool
  parser even with no tools, and that parser's delta replaces the reasoning parser's.
releases: [0.19.0]
fixed_in: 0.24.0
signs:
  - release: 0.19.*
    parser: qwen3
    case: ['!*tool*', '!*-call', '!closer-in-arguments*']
    api: responses
    check: stream
    fault: text-lost
    got: ^reasoning nothing, .* in one step
