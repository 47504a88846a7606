id: ollama-no-reasoning
engine: ollama
title: With thinking on, the schema is not enforced on an answer that no reasoning precedes
cause: >-
  `ChatHandler` in `server/routes.go` holds the schema back until thinking gives way to content, and
  waits for ever if the reasoning is empty, is skipped, or ended in a continued message.
releases: [0.20.2, 0.24.0]
searched: ollama format schema not enforced when think is true and the model emits no thinking
reproduction: no_reasoning
matchers:
  - {check: gate, traits: empty-reasoning, fault: bypass}
  - {check: gate, traits: [skips-thinking, '!continued'], fault: bypass}
  - {parser: '!gemma4', check: [prompt, gate], traits: [continued, thinking-on], fault: bypass}
