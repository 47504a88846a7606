id: sglang-call-without-a-closer
engine: sglang
title: A call with no closer before it is returned as reasoning
cause: >-
  `BaseReasoningFormatDetector` in `parser/reasoning_parser.py` ends reasoning early only at its
  `tool_start_token`, which these parsers leave out or take from Qwen. In 0.5.23, a whole reply is
  not searched for it if a closer follows.
advisory: true
releases: [0.5.23, 1.0.1]
refs: [sgl-project/sglang#11764]
searched: >-
  sglang tool call without closing </think> swallowed into reasoning_content tool_start_token
workaround: >-
  On Gemma 4, serve with the reasoning parser that `thinkcheck plugin` writes.
reproduction: call_without_a_closer
matchers:
  - {traits: call-ends-reasoning, fault: [call-lost, marker-leaked], reply: content-empty}
  - {parser: response_template, traits: call-ends-reasoning, fault: call-lost}
  - traits: [call, reasoning-drafts-call]
    fault: [call-lost, marker-leaked]
    reply: [reasoning-has-tool-marker, content-empty]
