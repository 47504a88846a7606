id: vllm-inkling-continued-message
engine: vllm
title: A request with `continue_final_message` gets HTTP 400
cause: The renderer in `renderers/inkling.py` does not offer it.
advisory: true
releases: [0.35.0, 0.36.0]
intended:
  source: The renderer's error says that it does not support the field.
matchers:
  - {fault: refused, error: Inkling renderer does not support continue_final_message}
