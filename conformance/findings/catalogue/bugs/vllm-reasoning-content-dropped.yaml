id: vllm-reasoning-content-dropped
engine: vllm
title: Reasoning that a client sends back as `reasoning_content` is not shown to the model
cause: >-
  `_parse_chat_message_content` in `entrypoints/chat_utils.py` reads only `reasoning`, as does
  `entrypoints/openai/parser/harmony_utils.py`.
releases: [0.19.0]
fixed_in: 0.24.0
refs: [vllm-project/vllm#38488]
workaround: >-
  Send it as `reasoning`.
matchers:
  - api: chat
    traits: '!reasoning-sent-as-reasoning'
    fault: not-shown
    reply: [reasoning-not-shown, '!template-omits-it']
  - parser: gemma4
    api: chat
    traits: [continued-has-marker, '!reasoning-sent-as-reasoning']
    fault: other-prompt
