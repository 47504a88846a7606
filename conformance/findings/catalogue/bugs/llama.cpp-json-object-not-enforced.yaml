id: llama.cpp-json-object-not-enforced
engine: llama.cpp
title: With `response_format` set to `json_object`, prose gets through
cause: >-
  `oaicompat_chat_params_parse` in `tools/server/server-common.cpp` makes an empty schema of it,
  which `generate_parser` in `common/chat-auto-parser-generator.cpp` takes for no schema. Gemma 4
  and GPT-OSS have parsers of their own.
releases: ['9222']
refs: [ggml-org/llama.cpp#24096]
searched: llama.cpp server response_format json_object not enforced, empty schema autoparser
workaround: >-
  Send `json_schema` with the schema `{"type": "object"}`.
reproduction: json_object_not_enforced
matchers:
  - {check: gate, family: ['!gemma4*', '!gpt-oss'], traits: json-object, fault: bypass}
