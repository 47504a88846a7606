id: sglang-responses-call-on-analysis
engine: sglang
title: >-
  On GPT-OSS in Responses, the arguments of a call on the analysis channel are returned as reasoning
cause: >-
  `parse_output_message` in `entrypoints/harmony_utils.py` looks for a function only on the
  commentary channel.
advisory: true
releases: [0.5.23, 1.0.1]
searched: >-
  sglang gpt-oss tool call not parsed: analysis channel to=functions, or recipient before the
  channel
workaround: >-
  Serve GPT-OSS with vLLM 0.36.0, since each of SGLang's APIs loses this call.
reproduction: call_on_analysis_in_responses
matchers:
  - {api: responses, traits: call-in-reasoning-channel, fault: [text-added, call-lost]}
