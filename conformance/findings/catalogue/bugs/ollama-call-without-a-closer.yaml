id: ollama-call-without-a-closer
engine: ollama
title: A call of Gemma 4 with no closer before it stays in the reasoning
cause: '`eat` in `model/parsers/gemma4.go` ends reasoning only at the closer.'
advisory: true
releases: [0.20.2, 0.24.0]
searched: tool call inside unclosed thinking block stays in reasoning, llama.cpp, Ollama gemma4
reproduction: call_without_a_closer
matchers:
  - {parser: gemma4, traits: call-ends-reasoning, fault: [call-lost, marker-leaked]}
  - parser: gemma4
    traits: [call, reasoning-drafts-call]
    fault: [call-lost, marker-leaked]
    reply: [reasoning-has-tool-marker, content-empty]
