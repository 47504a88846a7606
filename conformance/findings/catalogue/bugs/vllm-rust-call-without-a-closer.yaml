id: vllm-rust-call-without-a-closer
engine: vllm-rust
title: >-
  A call that stands before the closer, or has none before it, is returned as reasoning
cause: '`parse_buffer` in `parser/src/reasoning/delimited.rs` ends reasoning only at the closer.'
advisory: true
releases: [0.35.0, 0.36.0]
refs: [vllm-project/vllm#39056]
reproduction: rust_call_without_a_closer
matchers:
  - {traits: call-ends-reasoning, fault: [call-lost, marker-leaked], reply: '!reasoning-empty'}
  - traits: [call, reasoning-drafts-call]
    fault: [call-lost, marker-leaked]
    reply: reasoning-has-tool-marker
