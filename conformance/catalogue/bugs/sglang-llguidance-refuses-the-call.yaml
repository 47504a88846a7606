id: sglang-llguidance-refuses-the-call
engine: sglang
title: >-
  With llguidance and the `qwen` tool parser, a forced call that the model does make gets HTTP 500
cause: >-
  `dispatch_structural_tag` in `constrained/llguidance_backend.py` hands `</tool_call>` to
  llguidance as text. The mask then allows only the marker's own token, and the matcher refuses it.
releases: [1.0.1]
reproduction: llguidance_refuses_the_call
