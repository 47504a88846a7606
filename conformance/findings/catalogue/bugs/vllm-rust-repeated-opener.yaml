id: vllm-rust-repeated-opener
engine: vllm-rust
title: An opener that the model repeats after the prompt's stays in the reasoning
cause: >-
  Inside reasoning, `parse_buffer` in `parser/src/reasoning/delimited.rs` looks only for the closer.
advisory: true
releases: [0.35.0, 0.36.0]
searched: >-
  repeated <think> start token kept in reasoning_content when the prompt already ends with <think>
reproduction: rust_repeated_opener
matchers:
  - {traits: opener-repeated, fault: marker-leaked, reply: [reasoning-has-opener, content-right]}
