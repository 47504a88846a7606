id: vllm-rust-gemma4-tool-marker-in-reasoning
engine: vllm-rust
title: >-
  Reasoning ends where it mentions the tool marker or drafts a call, and the closer leaks into the
  answer
cause: >-
  `parse_reasoning_event` in `parser/src/unified/gemma4.rs` leaves reasoning at the marker, as the
  gate does.
advisory: true
releases: [0.35.0]
signs:
  - parser: gemma4
    case: [tool-marker-in-reasoning, tool-call-drafted-in-reasoning]
    fault: [call-wrong, marker-leaked, text-lost, too-early]
