id: sglang-harmony-header-in-the-answer
engine: sglang
title: A header that is quoted in a streamed answer is deleted, or moves the rest to reasoning
cause: '`parser/harmony_parser.py` reads headers inside the final message.'
releases: [0.5.23, 1.0.1]
reproduction: harmony_markers_in_the_answer
signs:
  - parser: gpt-oss
    case: [opener-in-answer, closer-in-answer]
    api: '!ollama'
    check: stream
    fault: [answer-in-reasoning, text-lost]
