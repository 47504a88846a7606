id: vllm-hunyuan-answer-without-reasoning
engine: vllm
title: With thinking off, `<answer>` stays in the answer, and a streamed or forced call is lost
cause: >-
  `reasoning/hunyuan_a13b_reasoning_parser.py` knows the wrapper only as part of a closer that the
  output holds. With thinking off the closer is in the prompt.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm hunyuan_a13b reasoning parser <answer> tag leaks, streaming AssertionError multiple tokens
reproduction: hunyuan_wrapper_with_thinking_off
matchers:
  - parser: hunyuan_a13b
    traits: prompt-closed
    fault: [marker-leaked, text-added, stream-differs, call-lost, call-wrong]
    reply: content-has-wrapper
  - parser: hunyuan_a13b
    traits: skips-thinking
    fault: [marker-leaked, text-added, stream-differs, call-lost, call-wrong]
    reply: content-has-wrapper
  - parser: hunyuan_a13b
    traits: effort-none
    fault: [marker-leaked, text-added, stream-differs, call-lost, call-wrong]
    reply: content-has-wrapper
  - {parser: hunyuan_a13b, traits: [named-tool-choice, prompt-closed], fault: call-wrong}
  - parser: hunyuan_a13b
    traits: [forced-call, thinking-off]
    fault: call-lost
    reply: '!content-has-wrapper'
  - {parser: hunyuan_a13b, traits: thinking-off, fault: bypass}
