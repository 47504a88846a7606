id: vllm-olmo3-answer-in-one-step
engine: vllm
title: A stream loses the text that follows the closer in its last step
cause: >-
  `process_buffer` in `reasoning/olmo3_reasoning_parser.py` returns the reasoning and keeps the rest
  for a next step.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm olmo3 reasoning parser streaming loses content after </think>, truncated reasoning returned
  as content
reproduction: olmo_answer_in_one_step
matchers:
  - parser: olmo3
    check: stream
    traits: '!cut-off'
    fault: text-lost
    reply: content-empty
    several_tokens_in_a_step: true
  - parser: olmo3
    check: stream
    traits: [cut-off, closer]
    fault: text-lost
    reply: content-empty
    several_tokens_in_a_step: true
  - parser: olmo3
    traits: long-stop-string
    fault: text-lost
    reply: content-empty
    several_tokens_in_a_step: false
