id: vllm-ernie45-wrapper-in-the-answer
engine: vllm
title: >-
  On ERNIE 4.5, `<response>` stays in a streamed answer unless tools are offered, and in a whole one
  that is cut off
cause: >-
  `parse_delta` in `parser/abstract_parser.py` stops asking `reasoning/ernie45_reasoning_parser.py`
  at the closer, before the wrapper comes. `extract_reasoning` takes it off only if both its ends
  are there.
releases: [0.35.0, 0.36.0]
signs:
  - parser: ernie45
    case: ['!*stop-string-delays-text*', '!continued-answer-on', '!closer-spelled-out']
    fault: [stream-differs, marker-leaked]
    got: content ‹<response>
  - {parser: ernie45, case: [cut-off-in-answer, continued-without-*], fault: stream-differs}
