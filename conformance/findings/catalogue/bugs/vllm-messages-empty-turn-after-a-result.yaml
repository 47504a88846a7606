id: vllm-messages-empty-turn-after-a-result
engine: vllm
title: In Messages, the model is not shown the reasoning of its tool loop
cause: >-
  `_convert_messages` in `entrypoints/anthropic/serving.py` adds an empty user message after a tool
  result. The template takes that for a new question, and drops the reasoning before it.
releases: [0.19.0]
fixed_in: 0.24.0
matchers:
  - api: messages
    traits: tool-result
    fault: not-shown
    reply: [reasoning-not-shown, '!template-omits-it']
