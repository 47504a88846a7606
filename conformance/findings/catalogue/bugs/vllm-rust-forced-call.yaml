id: vllm-rust-forced-call
engine: vllm-rust
title: >-
  On Gemma 4, and on GPT-OSS before 0.36.0, with `tool_choice` required or named, prose gets through and no call is
  made
cause: >-
  `parser/src/unified/gemma4.rs` builds no grammar. Nor does `chat/src/output/harmony/mod.rs`, in
  0.35.0 only.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm Rust frontend Gemma 4 tool_choice required not enforced, response_format with tools 400
reproduction: forced_call_is_not_forced
matchers:
  - {parser: [gemma4, openai_gptoss], check: forced, fault: unforced}
