id: llama.cpp-harmony-unknown-header
engine: llama.cpp
title: >-
  If a header of GPT-OSS names a content type unasked, or an unknown channel, the client gets HTTP
  500
cause: >-
  `common_chat_params_init_gpt_oss` in `common/chat.cpp` takes a content type on the final channel
  only with `response_format`, and knows three channels.
releases: ['9222']
reproduction: harmony_unknown_header
signs:
  - {family: gpt-oss, case: [constrained-header*, bare-content-type, nameless-channel, garbled-channel], fault: crash, got: Failed to parse input|does not match the expected peg}
