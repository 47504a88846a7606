id: vllm-include-reasoning-false
engine: vllm
title: >-
  With a schema and `include_reasoning: false`, the model cannot reason and the content is null
cause: >-
  `resolve_reasoning_ended` in `entrypoints/openai/chat_completion/protocol.py` applies the schema
  at once, so no closer comes, and a parser that starts in reasoning takes the answer for it.
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0]
fixed_in: 0.36.0
refs: [vllm-project/vllm#48863]
workaround: Leave the field out, and drop the reasoning in the client.
reproduction: include_reasoning_false
matchers:
  # `ripple` applies the schema at once in any case.
  - parser: '!ripple'
    check: gate
    traits: 'field:include_reasoning'
    fault: [text-lost, too-early]
    reply: first-token-refused
