id: vllm-choices-share-a-tool-parser
engine: vllm
title: With `n` above 1, streamed calls are lost or garbled
cause: >-
  `chat_completion_stream_generator` in `entrypoints/openai/chat_completion/serving.py` builds one
  tool parser, and uses it for every choice.
releases: [0.19.0]
fixed_in: 0.24.0
matchers:
  - parser: '!openai_gptoss'
    traits: [call, 'field:n']
    fault: [call-lost, call-wrong]
    streamed: true
    several_tokens_in_a_step: false
  - {traits: [call, 'field:n'], fault: protocol, reply: sdk-raises, error: ^IndexError}
  - parser: '!openai_gptoss'
    traits: [call, 'field:n']
    fault: protocol
    reply: sdk-reads-differently
    several_tokens_in_a_step: false
