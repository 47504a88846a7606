id: sglang-deepseek-calls-in-one-step
engine: sglang
title: On DeepSeek, two streamed calls that arrive in one step are read as one
cause: >-
  `parse_streaming_increment` in `function_call/deepseekv3_detector.py` and
  `deepseekv31_detector.py` matches greedily, across both calls.
releases: [0.5.23]
fixed_in: 1.0.1
signs:
  - {parser: [deepseek-r1, deepseek-v3], case: tool-calls-several*, fault: call-lost, got: in one step}
