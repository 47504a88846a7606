id: vllm-hand-off-ahead-of-the-text
engine: vllm
title: >-
  With a `stop` string of several characters, a stream has the closer or a piece of it in the answer
cause: >-
  The text runs behind the ids. `parse_delta` in `parser/abstract_parser.py` stops asking the
  reasoning parser once the ids hold the closer.
releases: [0.35.0, 0.36.0]
matchers:
  - parser: [hunyuan_a13b, k2_horizon, kimi_k3]
    check: stream
    traits: [stop-string, '!meets-stop-string', '!call', '!prompt-closed']
    fault: [marker-leaked, reasoning-in-answer, text-lost]
    reply: '!content-right'
  - parser: [ernie45, step3]
    traits: [stop-string, '!meets-stop-string']
    fault: [text-lost, stream-differs]
  - parser: [ernie45, hunyuan_a13b, k2_horizon, kimi_k3, step3]
    traits: [stop-string, call]
    fault: [call-lost, marker-leaked]
  - parser: [ernie45, k2_horizon, kimi_k3, step3]
    traits: [meets-stop-string, '!call']
    fault: [marker-leaked, stream-differs]
    reply: [reasoning-right, '!content-empty']
    streamed: true
