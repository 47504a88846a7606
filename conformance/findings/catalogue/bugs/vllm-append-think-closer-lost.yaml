id: vllm-append-think-closer-lost
engine: vllm
title: >-
  With `minimax_m2_append_think` and tools, a stream loses the closer, so the client cannot tell the
  answer from the reasoning
cause: >-
  `parse_delta` in `parser/abstract_parser.py` hands the step that holds the closer to the tool
  parser, and the transition table in `parser/minimax_m2.py` swallows a closer in content.
releases: [0.35.0, 0.36.0]
refs: [vllm-project/vllm-ascend#17186]
searched: >-
  minimax_m2_append_think tool call inside think block, closing </think> lost in stream with tools
reproduction: unsplit_stream_with_tools
matchers:
  - parser: minimax_m2_append_think
    traits: [tools, '!call', '!continued', '!reasoning-drafts-call']
    fault: stream-differs
