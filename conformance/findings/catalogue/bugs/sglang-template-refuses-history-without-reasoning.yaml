id: sglang-template-refuses-history-without-reasoning
engine: sglang
title: On K2 Horizon, a conversation gets HTTP 400 if the client does not send the reasoning back
cause: >-
  The publisher's template raises on an assistant message that has no reasoning, and
  `_apply_jinja_template` in `entrypoints/openai/serving_chat.py` does not fill in an empty one.
releases: [0.5.23, 1.0.1]
searched: K2 Horizon chat template 400 assistant message missing reasoning field
reproduction: history_without_reasoning
matchers:
  - traits: later-turn
    fault: refused
    reply: template-refuses-it
    error: needs its reasoning|missing a thinking field
