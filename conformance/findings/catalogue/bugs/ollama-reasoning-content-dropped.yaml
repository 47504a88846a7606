id: ollama-reasoning-content-dropped
engine: ollama
title: Reasoning that a client sends back as `reasoning_content` is not shown to the model
cause: >-
  `Message` in `openai/openai.go` has only `reasoning`.
releases: [0.20.2, 0.24.0]
refs: [ollama/ollama#18543]
searched: ollama OpenAI endpoint ignores reasoning_content in assistant messages
workaround: Send it as `reasoning`. Gemma 4 also needs 0.24.0.
reproduction: reasoning_content_dropped
matchers:
  - api: chat
    traits: '!reasoning-sent-as-reasoning'
    fault: not-shown
    reply: [reasoning-not-shown, '!template-omits-it']
