id: vllm-step3-repeated-opener
engine: vllm
title: On Step 3, an opener that the model repeats stays in the reasoning
cause: >-
  `reasoning/step3_reasoning_parser.py` knows only the closer.
advisory: true
releases: [0.35.0, 0.36.0]
searched: >-
  repeated <think> start token kept in reasoning_content when the prompt already ends with <think>
reproduction: step3_repeated_opener
matchers:
  - {parser: step3, traits: opener-repeated, fault: marker-leaked, reply: reasoning-has-opener}
