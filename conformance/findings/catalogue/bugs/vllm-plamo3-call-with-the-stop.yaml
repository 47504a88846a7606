id: vllm-plamo3-call-with-the-stop
engine: vllm
title: >-
  On PLaMo 3, a call is streamed as content if one step holds its reasoning's end, the call and the
  stop token
cause: >-
  `parser/plamo3.py` makes the stop token a marker, whose text never comes. `_rebuild_from_anchors`
  in `parser/engine/token_id_scanner.py` holds the step's text back for it, and the last flush
  passes the tool parser by.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm parser engine tool call or <think> streamed as content when one delta holds the call and EOS,
  plamo3 seed_oss
reproduction: plamo_call_with_the_stop_token
matchers:
  - parser: plamo3
    traits: [call, '!stop-string']
    fault: [call-lost, stream-differs]
    reply: content-has-tool-marker
    several_tokens_in_a_step: true
