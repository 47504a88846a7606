id: vllm-template-omits-developer-message
engine: vllm
title: On Qwen3 and DeepSeek-V3.1, the model is not shown a developer message
cause: >-
  The publisher's template does not know the role, and `renderers/hf.py` does not turn it into a
  system message.
releases: [0.19.0]
fixed_in: 0.24.0
matchers:
  - {traits: developer-role, fault: not-shown, reply: [developer-not-shown, template-omits-it]}
