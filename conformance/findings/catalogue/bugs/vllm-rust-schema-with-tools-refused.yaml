id: vllm-rust-schema-with-tools-refused
engine: vllm-rust
title: On Gemma 4, a request that has both tools and a schema gets HTTP 400
cause: >-
  The front end joins a schema with the tool parser's grammar, and refuses the request where that
  parser builds none, as `parser/src/unified/gemma4.rs` does not.
releases: [0.36.0]
searched: >-
  vllm Rust frontend Gemma 4 tool_choice required not enforced, response_format with tools 400
reproduction: rust_schema_with_tools
matchers:
  - {fault: refused, error: the tool parser builds no tool-call grammar}
