id: vllm-unclosed-reasoning-as-content
engine: vllm
title: >-
  With `granite`, `hunyuan_a13b` or `olmo3`, reasoning that has no closer, as at the token limit, is
  returned as the answer unless it is streamed
cause: >-
  `extract_reasoning` of these parsers in `reasoning/` returns all as content if its pattern, which
  needs the closer, does not match. On Hunyuan that also loses a call.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm olmo3 reasoning parser streaming loses content after </think>, truncated reasoning returned
  as content
intended:
  source: >-
    The docstring of each `extract_reasoning` says that output of another shape is all content.
  harmless:
    - traits: [no-closer, '!call', '!forced-call']
      fault: [reasoning-in-answer, marker-leaked, text-added]
      streamed: false
    - {traits: [no-closer, '!call', '!forced-call'], fault: stream-differs, reply: content-empty}
reproduction: [olmo_reasoning_that_is_cut_off, granite_reasoning_that_is_cut_off]
merged:
  vllm-unclosed-reasoning-is-the-answer:
    - parser: [olmo3, hunyuan_a13b]
      traits: [no-closer, '!call', '!forced-call', '!skips-thinking']
      fault: [reasoning-in-answer, marker-leaked, text-added, stream-differs]
    - parser: [olmo3, hunyuan_a13b]
      traits: [ends-in-opener, cut-off]
      fault: [reasoning-in-answer, marker-leaked, text-added, stream-differs]
    - parser: [olmo3, hunyuan_a13b]
      traits: [cut-off, no-answer]
      fault: [reasoning-in-answer, marker-leaked, text-added, stream-differs]
    - parser: [olmo3, hunyuan_a13b]
      traits: meets-stop-string
      fault: [reasoning-in-answer, marker-leaked, text-added, stream-differs]
    - {parser: olmo3, traits: [continued, thinking-on], fault: stream-differs}
    - parser: hunyuan_a13b
      traits: [forced-call, no-closer]
      fault: [call-wrong, call-lost, text-lost, reasoning-in-answer, stream-differs]
    - parser: hunyuan_a13b
      traits: call-ends-reasoning
      fault: [call-wrong, call-lost, text-lost, reasoning-in-answer, stream-differs]
  vllm-granite-unclosed-reasoning:
    - {parser: granite, traits: cut-off, fault: [reasoning-in-answer, marker-leaked, stream-differs]}
    - parser: granite
      traits: [no-closer, '!skips-thinking']
      fault: [reasoning-in-answer, marker-leaked, stream-differs]
    - parser: granite
      traits: meets-stop-string
      fault: [reasoning-in-answer, marker-leaked, stream-differs]
