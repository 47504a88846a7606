id: llama.cpp-harmony-unknown-header
engine: llama.cpp
title: >-
  If a header of GPT-OSS names a content type unasked, or an unknown channel, the client gets HTTP
  500
cause: >-
  `common_chat_params_init_gpt_oss` in `common/chat.cpp` takes a content type on the final channel
  only with `response_format`, and knows three channels.
releases: ['9222']
refs: [ggml-org/llama.cpp#27720]
searched: llama.cpp gpt-oss 500 Failed to parse input <|channel|>final <|constrain|>json
reproduction: harmony_unknown_header
matchers:
  - family: gpt-oss
    traits: opener-without-label
    fault: crash
    error: 'Failed to parse input|does not match the expected peg'
  - family: gpt-oss
    traits: answer-without-closer
    fault: crash
    error: 'Failed to parse input|does not match the expected peg'
