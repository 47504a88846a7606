id: sglang-mistral-reasons-without-an-effort
engine: sglang
title: >-
  On Mistral Large 4 with no `reasoning_effort`, the schema is forced onto the reasoning, or the
  reasoning is returned as the answer
cause: >-
  `_get_reasoning_from_request` in `entrypoints/openai/serving_chat.py` takes a missing effort for
  thinking off, though this model always may reason.
releases: [0.5.23]
fixed_in: 1.0.1
signs:
  - family: mistral-large-4
    release: 0.5.*
    case: '!raw-*'
    fault: [too-early, reasoning-in-answer, text-added]
  - {family: mistral-large-4, release: 0.5.*, case: opener-in-reasoning, fault: answer-in-reasoning}
