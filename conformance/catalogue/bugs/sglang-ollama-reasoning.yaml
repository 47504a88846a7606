id: sglang-ollama-reasoning
engine: sglang
title: In the Ollama API, the reasoning is returned as content
cause: '`handle_chat` in `entrypoints/ollama/serving.py` runs no reasoning parser.'
releases: [0.5.23, 1.0.1]
reproduction: ollama_reasoning
signs:
  - {case: '!*call*', api: ollama, fault: [reasoning-in-answer, marker-leaked, text-added]}
  - {case: '*call*', api: ollama, fault: reasoning-in-answer}
