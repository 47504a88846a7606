id: vllm-xgrammar-tokens-after-the-stop
engine: vllm
title: >-
  With speculative decoding or `ignore_eos`, xgrammar is fed tokens after its stop token, and the
  request fails
cause: >-
  `accept_tokens` in `v1/structured_output/backend_xgrammar.py` refuses tokens after the matcher has
  stopped, and `reset` leaves it stopped.
releases: [0.19.0, 0.24.0]
fixed_in: 0.29.0
refs: [vllm-project/vllm#52805]
signs:
  - parser: xgrammar
    case: ['*[stop-mid-batch]', '*[accept-after-stop]', '*[reset-after-stop]']
    check: termination
    fault: termination
  - {release: 0.24.*, case: tool-choice-required-ignore-eos, fault: crash, got: ^HTTP 500}
