id: sglang-harmony-recipient-first
engine: sglang
title: >-
  A call that is spelled as the template spells it, with `to=` before the channel, is returned as
  content
cause: '`function_call/gpt_oss_detector.py` knows only `<|channel|>commentary to=`.'
releases: [0.5.23, 1.0.1]
searched: >-
  sglang gpt-oss tool call not parsed: analysis channel to=functions, or recipient before the
  channel
workaround: >-
  Use the Responses API for requests with tools.
reproduction: recipient_before_the_channel
matchers:
  - parser: gpt-oss
    api: '!ollama'
    traits: [call, '!call-in-reasoning-channel']
    fault: [call-lost, marker-leaked]
    reply: '!content-empty'
  - parser: gpt-oss
    traits: [call, '!call-in-reasoning-channel']
    fault: stream-differs
    reply: content-empty
    streamed: true
