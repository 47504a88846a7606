id: vllm-rust-gemma4-tool-marker-in-reasoning
engine: vllm-rust
title: >-
  Reasoning ends where it mentions the tool marker or drafts a call, and the closer leaks into the
  answer
cause: >-
  `parse_reasoning_event` in `parser/src/unified/gemma4.rs` leaves reasoning at the marker, as the
  gate does. From 0.36.0 on, Qwen3's replies are split there too.
advisory: true
releases: [0.35.0, 0.36.0]
matchers:
  - parser: gemma4
    traits: reasoning-has-tool-marker
    fault: [call-wrong, marker-leaked, text-lost, too-early]
  - release: '!0.35.*'
    parser: qwen3
    traits: reasoning-has-tool-marker
    fault: [call-wrong, marker-leaked, text-lost, too-early]
