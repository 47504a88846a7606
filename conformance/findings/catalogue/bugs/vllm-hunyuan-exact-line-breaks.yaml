id: vllm-hunyuan-exact-line-breaks
engine: vllm
title: >-
  With other line breaks around the markers, the reply is not split and the schema is not enforced
cause: >-
  The patterns and the ids in `reasoning/hunyuan_a13b_reasoning_parser.py` hold each line break.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm hunyuan_a13b reasoning parser <answer> tag leaks, streaming AssertionError multiple tokens
reproduction: hunyuan_other_line_breaks
matchers:
  - parser: hunyuan_a13b
    traits: [other-spacing, '!cut-off']
    fault: [reasoning-in-answer, answer-in-reasoning, marker-leaked, stream-differs]
    reply: '!reasoning-right'
  - parser: hunyuan_a13b
    traits: [no-answer, '!cut-off']
    fault: [reasoning-in-answer, answer-in-reasoning, marker-leaked, stream-differs]
  - {parser: hunyuan_a13b, traits: other-spacing, fault: bypass}
  - {parser: hunyuan_a13b, traits: [no-answer, '!cut-off'], fault: bypass}
  - {parser: hunyuan_a13b, traits: [raw-prompt, '!prompt-closed'], fault: bypass}
  - parser: hunyuan_a13b
    traits: [call, reasoning-drafts-call]
    fault: stream-differs
    reply: reasoning-has-closer
