id: vllm-harmony-call-split-at-the-stop
engine: vllm
title: >-
  On GPT-OSS, arguments that arrive in one step with the stop token are streamed as a second call
  with no name
cause: >-
  `extract_harmony_streaming_delta` in `entrypoints/openai/chat_completion/stream_harmony.py` takes
  the count of finished calls for the index, and the stop token has finished this one already.
releases: [0.19.0]
fixed_in: 0.24.0
matchers:
  - parser: openai_gptoss
    traits: call
    fault: [call-wrong, protocol, stream-differs, text-lost]
    reply: [arguments-not-json, '!sdk-raises']
    several_tokens_in_a_step: true
