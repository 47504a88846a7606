id: vllm-hunyuan-several-tokens-in-a-step
engine: vllm
title: A stream fails if a step holds more than one token, as it does with drafts
cause: >-
  `extract_reasoning_streaming` in `reasoning/hunyuan_a13b_reasoning_parser.py` asserts that there
  is one.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm hunyuan_a13b reasoning parser <answer> tag leaks, streaming AssertionError multiple tokens
reproduction: hunyuan_several_tokens_in_a_step
matchers:
  - {parser: hunyuan_a13b, fault: crash, error: 'AssertionError \(in extract_reasoning_streaming'}
