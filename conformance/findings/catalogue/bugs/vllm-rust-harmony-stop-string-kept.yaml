id: vllm-rust-harmony-stop-string-kept
engine: vllm-rust
title: On GPT-OSS, the answer ends with the `stop` string, which should be left out
cause: '`chat/src/output/harmony/mod.rs` reads ids, and the stop string is cut only from the text.'
releases: [0.35.0]
fixed_in: 0.36.0
reproduction: rust_stop_string_in_the_answer
matchers:
  - {parser: openai_gptoss, traits: meets-stop-string, fault: text-added, reply: reasoning-right}
