id: vllm-rust-schema-forbids-a-call
engine: vllm-rust
title: 'On Gemma 4, with a schema and `tool_choice: auto`, no tool can be called'
cause: >-
  `parser/src/unified/gemma4.rs` builds no grammar for calls, so `apply_output_grammar` in
  `chat/src/output/structural_tag.rs` lets the schema apply alone. 0.36.0 refuses such a request.
advisory: true
releases: [0.35.0]
searched: vllm Rust frontend Gemma 4 response_format with tools tool_choice auto tool call suppressed
reproduction: rust_call_under_a_schema
matchers:
  - {parser: gemma4, traits: [call, own-schema], fault: call-forbidden}
