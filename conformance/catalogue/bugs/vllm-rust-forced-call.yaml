id: vllm-rust-forced-call
engine: vllm-rust
title: >-
  On GPT-OSS and Gemma 4, with `tool_choice` required or named, prose gets through and no call is
  made
cause: Neither `chat/src/output/harmony/mod.rs` nor `parser/src/unified/gemma4.rs` builds a grammar.
releases: [0.35.0, 0.36.0]
reproduction: [rust_forced_call_is_not_forced, forced_call_is_not_forced]
signs:
  - {parser: [gemma4, openai_gptoss], check: forced, fault: unforced}
