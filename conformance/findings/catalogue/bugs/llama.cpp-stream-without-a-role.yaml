id: llama.cpp-stream-without-a-role
engine: llama.cpp
title: A stream has no role if the model's first token is only a part of a character
cause: >-
  `to_json_oaicompat_chat` in `tools/server/server-task.cpp` sends the role only with the first
  token, and `process_token` sends nothing for a token that ends inside a character. The scripted
  model's small vocabulary splits more characters than a real one.
releases: ['9222']
searched: llama.cpp stream missing role assistant delta when first token is incomplete UTF-8
reproduction: stream_without_a_role
matchers:
  - {check: protocol, traits: non-ascii, fault: protocol, reply: message-incomplete, streamed: true}
