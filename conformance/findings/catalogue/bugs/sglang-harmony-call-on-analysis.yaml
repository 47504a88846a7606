id: sglang-harmony-call-on-analysis
engine: sglang
title: >-
  A call on the analysis channel is content in a whole reply, and its arguments are reasoning in a
  stream
cause: >-
  `function_call/gpt_oss_detector.py` knows only the commentary channel, and
  `_parse_partial_analysis` in `parser/harmony_parser.py` ignores the recipient.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang gpt-oss tool call not parsed: analysis channel to=functions, or recipient before the
  channel
workaround: >-
  Serve GPT-OSS with vLLM 0.36.0, since each of SGLang's APIs loses this call.
reproduction: call_on_the_analysis_channel
matchers:
  - parser: gpt-oss
    api: [chat, messages]
    traits: call-in-reasoning-channel
    fault: [call-lost, marker-leaked, stream-differs]
