id: llama.cpp-call-under-a-schema
engine: llama.cpp
title: With a schema and `tool_choice` auto, the model cannot call a tool
cause: >-
  `build_parser` in `common/chat-auto-parser-generator.cpp` leaves the tools out of the grammar
  where there is a schema, as do the parsers for Gemma 4 and GPT-OSS.
advisory: true
releases: ['9222']
searched: llama.cpp server response_format json_schema with tools, model cannot call tools
reproduction: call_under_a_schema
matchers:
  - {traits: [call, own-schema], fault: call-forbidden}
