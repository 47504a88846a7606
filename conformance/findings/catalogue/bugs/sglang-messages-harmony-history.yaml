id: sglang-messages-harmony-history
engine: sglang
title: On GPT-OSS in Messages, a conversation that holds a thinking block gets HTTP 400
cause: >-
  `_convert_assistant_thinking_blocks` in `entrypoints/anthropic/serving.py` wraps the thinking in
  its markers and puts it into the content, which the template refuses. With tools, a second attempt
  hides that behind another error.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang gpt-oss earlier reasoning_content not rendered, template reads thinking; Anthropic thinking
  block 400 channel tags in content
workaround: >-
  Leave the thinking blocks out of earlier messages, or serve GPT-OSS with vLLM 0.36.0 if the model
  must see them.
reproduction: thinking_block_in_messages
matchers:
  - parser: gpt-oss
    api: messages
    fault: refused
    error: 'no attribute ''function''|containing <\|channel\|> tags'
