id: llama.cpp-call-without-a-closer
engine: llama.cpp
title: A call with no closer before it stays in the reasoning
cause: >-
  `analyze_reasoning::build_parser` in `common/chat-auto-parser-generator.cpp` ends reasoning only
  at the closer, as does the parser for Gemma 4.
advisory: true
releases: ['9222']
searched: tool call inside unclosed thinking block stays in reasoning, llama.cpp, Ollama gemma4
intended:
  source: >-
    The author of ggml-org/llama.cpp#13931 says that calls are not looked for in unclosed reasoning,
    which may hold calls that are only drafts.
reproduction: call_without_a_closer
matchers:
  - {traits: call-ends-reasoning, fault: [call-lost, marker-leaked]}
  - traits: [call, reasoning-drafts-call]
    fault: [call-lost, marker-leaked]
    reply: [reasoning-has-tool-marker, content-empty]
