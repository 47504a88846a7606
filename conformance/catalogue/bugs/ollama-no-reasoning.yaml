id: ollama-no-reasoning
engine: ollama
title: With thinking on, the schema is not enforced on an answer that no reasoning precedes
cause: >-
  `ChatHandler` in `server/routes.go` holds the schema back until thinking gives way to content, and
  waits for ever if the reasoning is empty, is skipped, or ended in a continued message.
releases: [0.20.2, 0.24.0]
reproduction: no_reasoning
signs:
  - {case: [closer-first, empty-reasoning, no-label, thinking-skipped], check: gate, fault: bypass}
  - {parser: '!gemma4', case: [continued-*, '!*-off'], check: [prompt, gate], fault: bypass}
