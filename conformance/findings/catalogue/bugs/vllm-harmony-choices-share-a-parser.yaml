id: vllm-harmony-choices-share-a-parser
engine: vllm
title: On GPT-OSS, an unstreamed request with `n` above 1 gets HTTP 500
cause: >-
  `chat_completion_full_generator` in `entrypoints/openai/chat_completion/serving.py` gives every
  choice to one `HarmonyParser`, which still holds the state of the choice before.
releases: [0.24.0]
fixed_in: 0.29.0
matchers:
  - parser: openai_gptoss
    traits: 'field:n'
    fault: crash
    error: while expecting start token
