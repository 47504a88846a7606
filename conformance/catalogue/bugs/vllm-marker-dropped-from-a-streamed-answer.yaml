id: vllm-marker-dropped-from-a-streamed-answer
engine: vllm
title: A marker that is quoted in the answer is dropped from a stream
cause: >-
  With no tools, `chat_completion_stream_generator` in
  `entrypoints/openai/chat_completion/serving.py` still asks the reasoning parser after the closer,
  and that skips each marker.
releases: [0.19.0]
fixed_in: 0.24.0
signs:
  - parser: '!gemma4'
    case: [closer-in-answer*, opener-in-answer*]
    check: stream
    fault: text-lost
    got: 'content ‹\{"tag": ""\}›, streamed token by token'
