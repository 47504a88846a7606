id: sglang-append-think-forced-call
engine: sglang
title: With `minimax-append-think`, a forced call is returned as content, unless it is streamed
cause: >-
  The call is forced as JSON, and `_process_tool_calls` in `entrypoints/openai/serving_chat.py` reads
  the whole content as that JSON. This parser has left the reasoning before it.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang minimax-append-think tool_choice required non-streaming tool call returned as content
reproduction: forced_call_behind_unsplit_reasoning
matchers:
  - {parser: minimax-append-think, traits: forced-call, fault: [call-lost, stream-differs]}
