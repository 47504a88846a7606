id: llama.cpp-repeated-opener
engine: llama.cpp
title: An opener that the model repeats after the prompt's stays in the reasoning
cause: >-
  `analyze_reasoning::build_parser` in `common/chat-auto-parser-generator.cpp` takes off one opener,
  which is the prompt's.
advisory: true
releases: ['9222']
searched: >-
  repeated <think> start token kept in reasoning_content when the prompt already ends with <think>
reproduction: repeated_opener
matchers:
  - {traits: opener-repeated, fault: marker-leaked, reply: [reasoning-has-opener, content-right]}
