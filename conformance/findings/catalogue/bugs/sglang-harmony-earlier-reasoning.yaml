id: sglang-harmony-earlier-reasoning
engine: sglang
title: On GPT-OSS in the chat API, the model is not shown the reasoning before its earlier calls
cause: >-
  `_apply_jinja_template` in `entrypoints/openai/serving_chat.py` hands it over as
  `reasoning_content`, and the template reads `thinking`.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang gpt-oss earlier reasoning_content not rendered, template reads thinking; Anthropic thinking
  block 400 channel tags in content
workaround: >-
  Copy the model's template, change `message.thinking` to `message.reasoning_content` in the `elif`
  branch that writes the analysis before a call, and serve the copy with `--chat-template`.
reproduction: earlier_harmony_reasoning
matchers:
  - parser: gpt-oss
    api: chat
    fault: not-shown
    reply: [reasoning-not-shown, '!template-omits-it']
