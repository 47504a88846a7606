id: ollama-gemma4-thinking-off
engine: ollama
title: With thinking off, the schema is never enforced on Gemma 4
cause: >-
  `ChatHandler` in `server/routes.go` holds the schema back until thinking gives way to content,
  which never happens with thinking off.
releases: [0.20.2]
fixed_in: 0.24.0
refs: [ollama/ollama#15260]
reproduction: gemma4_thinking_off
signs:
  - {family: '*gemma4*', case: thinking-off*, check: schema, fault: bypass}
  - {parser: gemma4, case: ['!closer-first', '!empty-reasoning', '!no-label', '!thinking-skipped'], check: [prompt, gate], fault: bypass}
