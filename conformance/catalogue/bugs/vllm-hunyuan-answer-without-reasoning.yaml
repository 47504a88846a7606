id: vllm-hunyuan-answer-without-reasoning
engine: vllm
title: With thinking off, `<answer>` stays in the answer, and a streamed or forced call is lost
cause: >-
  `reasoning/hunyuan_a13b_reasoning_parser.py` knows the wrapper only as part of a closer that the
  output holds. With thinking off the closer is in the prompt.
releases: [0.35.0, 0.36.0]
signs:
  - parser: hunyuan_a13b
    fault: [marker-leaked, text-added, stream-differs, call-lost, call-wrong]
    got: '(content ‹|get_weather\(")<answer>'
  - {parser: hunyuan_a13b, case: ['tool-choice-required*[false]'], fault: call-lost}
  - parser: hunyuan_a13b
    case: [continued-answer-off, no-answer-off, space-before-answer-off]
    fault: bypass
