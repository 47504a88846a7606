id: vllm-append-think-call-in-reasoning
engine: vllm
title: >-
  With `minimax_m2_append_think`, a call inside the reasoning is made in a whole reply, which loses
  the answer, and is text in a stream
cause: >-
  In `parser/abstract_parser.py`, `parse` gives the tool parser all of the content, which here holds
  the reasoning, and `parse_delta` only what follows the closer.
releases: [0.35.0, 0.36.0]
searched: >-
  minimax_m2_append_think tool call inside think block, closing </think> lost in stream with tools
reproduction: call_in_unsplit_reasoning
matchers:
  - parser: minimax_m2_append_think
    traits: reasoning-drafts-call
    fault: [call-lost, call-wrong, stream-differs, text-lost]
  - parser: minimax_m2_append_think
    traits: call-ends-reasoning
    fault: [call-lost, call-wrong, stream-differs, text-lost]
