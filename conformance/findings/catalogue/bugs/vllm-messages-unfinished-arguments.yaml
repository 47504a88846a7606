id: vllm-messages-unfinished-arguments
engine: vllm
title: >-
  In Messages, a call whose arguments are no object, or a call of GPT-OSS that the token limit cuts
  off, gets HTTP 400
cause: >-
  `messages_full_converter` in `entrypoints/anthropic/serving.py` takes all arguments for a whole
  JSON object.
releases: [0.35.0, 0.36.0]
searched: vllm Anthropic /v1/messages truncated tool call arguments json.loads error max_tokens
workaround: >-
  On GPT-OSS, use the chat or Responses API where the token limit may cut a call off.
reproduction: [messages_cut_off_in_a_call, messages_arguments_that_are_no_object]
matchers:
  - {api: messages, traits: [cut-off, tools], fault: refused, http_status: 400}
  - {api: messages, traits: arguments-not-an-object, fault: refused, http_status: 400}
