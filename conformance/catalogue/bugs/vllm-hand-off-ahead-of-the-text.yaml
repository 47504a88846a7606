id: vllm-hand-off-ahead-of-the-text
engine: vllm
title: With any `stop` string, a stream has the closer or a piece of it in the answer
cause: >-
  The text runs behind the ids. `parse_delta` in `parser/abstract_parser.py` stops asking the
  reasoning parser once the ids hold the closer.
releases: [0.35.0, 0.36.0]
signs:
  - parser: [hunyuan_a13b, k2_horizon, kimi_k3]
    case: ['*stop-string-delays-text*']
    check: stream
    fault: [marker-leaked, reasoning-in-answer, text-lost]
    got: 'content ‹(?!<answer>).*>.*\{'
  - {parser: [ernie45, step3], case: '*stop-string-delays-text*', fault: [text-lost, stream-differs]}
  - parser: [ernie45, hunyuan_a13b, k2_horizon, kimi_k3, step3]
    case: stop-string-delays-text-of-a-call
    fault: [call-lost, marker-leaked]
    got: 'content ‹(ink|er|ep\|)>'
