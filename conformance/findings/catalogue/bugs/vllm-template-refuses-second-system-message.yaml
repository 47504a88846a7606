id: vllm-template-refuses-second-system-message
engine: vllm
title: On Qwen3.5 and Qwen3.8, a second system message gets HTTP 400
cause: >-
  The publisher's template raises on a system message that is not the first message, and vLLM does
  not join them.
releases: [0.35.0, 0.36.0]
reproduction: two_system_messages
matchers:
  - {traits: several-system-messages, fault: refused, reply: template-refuses-it}
