id: vllm-call-behind-a-stop-string
engine: vllm
title: >-
  With a `stop` string of more than a few characters, such as `</s>`, a streamed call leaks a piece
  of its marker, and its arguments may be no JSON
cause: >-
  The text runs behind the ids. When reasoning ends, `flush_pending` in
  `parser/engine/token_id_scanner.py` sends what has come of the call's marker, and then all of it.
releases: [0.24.0, 0.29.0, 0.35.0, 0.36.0]
reproduction: [call_behind_a_stop_string, call_marker_behind_a_stop_string]
matchers:
  - parser: ['!k2_horizon', '!kimi_k3']
    tool_parser: '!deepseek_v3*'
    traits: [stop-string, call, '!meets-stop-string']
    fault: [marker-leaked, call-wrong, call-lost, stream-differs]
    reply: reasoning-right
    streamed: true
  - release: '0.24.*'
    traits: [stop-string, call]
    fault: [call-lost, marker-leaked]
    reply: [reasoning-empty, content-has-tool-marker]
    streamed: true
  - parser: qwen3
    traits: [stop-string, call, empty-reasoning, '!meets-stop-string']
    fault: [marker-leaked, call-wrong, call-lost, stream-differs]
    reply: reasoning-empty
    streamed: true
    several_tokens_in_a_step: false
