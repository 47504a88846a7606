id: sglang-developer-message-not-converted
engine: sglang
title: A developer message is not shown to the model, or on Qwen3.5 and Qwen3.8 gets HTTP 400
cause: >-
  `_apply_jinja_template` in `entrypoints/openai/serving_chat.py` does not turn it into a system
  message. A publisher's template that does not know the role skips it, or raises.
releases: [0.5.23, 1.0.1]
reproduction: [developer_message_left_out, developer_message_refused]
merged:
  sglang-template-omits-developer-message:
    - {fault: not-shown, reply: [developer-not-shown, template-omits-it, '!tool-not-shown']}
  sglang-template-refuses-developer-message:
    - traits: developer-role
      fault: refused
      reply: template-refuses-it
      error: Unexpected message role
