id: sglang-system-messages-not-joined
engine: sglang
title: A second system message is not shown to the model, or on Qwen3.5 and Qwen3.8 gets HTTP 400
cause: >-
  `_apply_jinja_template` in `entrypoints/openai/serving_chat.py` does not join them. Some
  publishers' templates read only the first, and others raise on the second.
releases: [0.5.23, 1.0.1]
reproduction: [second_system_message_left_out, second_system_message_refused]
merged:
  sglang-template-omits-second-system-message:
    - traits: several-system-messages
      fault: not-shown
      reply: [system-not-shown, template-omits-it, '!tool-not-shown', '!developer-not-shown']
  sglang-template-refuses-second-system-message:
    - traits: several-system-messages
      fault: refused
      reply: template-refuses-it
      error: System message must be at the beginning
