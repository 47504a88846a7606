id: vllm-call-behind-a-stop-string
engine: vllm
title: >-
  With any `stop` string, a streamed call leaks a piece of its marker, and its arguments may be no
  JSON
cause: >-
  The text runs behind the ids. When reasoning ends, `flush_pending` in
  `parser/engine/token_id_scanner.py` sends what has come of the call's marker, and then all of it.
releases: [0.24.0, 0.29.0, 0.35.0, 0.36.0]
reproduction: [call_behind_a_stop_string, call_marker_behind_a_stop_string]
signs:
  - case: stop-string-delays-text-of-a-call
    fault: [marker-leaked, call-wrong, call-lost, stream-differs]
    got: 'content ‹⏎?(<\S*tool_c(all>|alls_section_beg)?›|all>)|\}\}"\)|‹in\|>functions'
  - {case: stop-string-delays-text-of-a-call, fault: marker-leaked, got: ‹<tool_c<tool_call>}
  - release: 0.24.*
    case: stop-string-delays-text-of-a-call
    fault: [call-lost, marker-leaked]
    got: content ‹<\|tool_call>call:|content nothing, .* in one step
