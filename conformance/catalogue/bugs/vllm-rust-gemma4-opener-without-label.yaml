id: vllm-rust-gemma4-opener-without-label
engine: vllm-rust
title: An opener without `thought` and a line break leaks, with all of the reasoning
cause: '`parser/src/unified/gemma4.rs` knows the opener only with its label.'
releases: [0.35.0, 0.36.0]
reproduction: rust_opener_without_its_label
signs:
  - {parser: gemma4, fault: marker-leaked, got: '^reasoning nothing, content ‹<\|channel>'}
