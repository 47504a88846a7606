id: vllm-offline-reasoning-content-dropped
engine: vllm
title: >-
  `LLM.chat` drops reasoning that is sent back as `reasoning_content`
cause: >-
  `parse_chat_message_content` in `renderers/chat_utils/chat_message.py` reads only `reasoning`. On
  0.36.0 the server renames the older key in `entrypoints/openai/chat_completion/protocol.py`, which
  `LLM.chat` does not pass through.
advisory: true
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
matchers:
  - api: offline
    traits: [continued-has-marker, '!reasoning-sent-as-reasoning']
    fault: other-prompt
