id: vllm-hunyuan-wrapper-ends-a-stream
engine: vllm
title: A streamed answer ends with `</answer>`
cause: >-
  Once `is_reasoning_end_streaming` is true, `parse_delta` in `parser/abstract_parser.py` no longer
  calls the reasoning parser, which would take the end of the wrapper off.
releases: [0.35.0, 0.36.0]
signs:
  - parser: hunyuan_a13b
    case:
      - '!*stop-string-delays-text*'
      - '!tool-call-after-text*'
      - '!closer-first'
      - '!no-space-around-closer'
    check: stream
    fault: [marker-leaked, stream-differs]
    got: 'content ‹(?!<answer>).*</answer>›, streamed'
