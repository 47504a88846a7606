id: sglang-harmony-recipient-first
engine: sglang
title: >-
  A call that is spelled as the template spells it, with `to=` before the channel, is returned as
  content
cause: '`function_call/gpt_oss_detector.py` knows only `<|channel|>commentary to=`.'
releases: [0.5.23, 1.0.1]
reproduction: recipient_before_the_channel
signs:
  - parser: gpt-oss
    api: '!ollama'
    fault: [call-lost, marker-leaked]
    got: content ‹(<\|start\|>assistant)? ?to=functions\.
  - parser: gpt-oss
    case:
      - stop-string-delays-text-of-a-call
      - tool-call-after-closer
      - tool-call-by-default
      - tool-call-in-a-loop*
      - tool-call-typed-arguments
    fault: stream-differs
    got: content nothing, streamed
