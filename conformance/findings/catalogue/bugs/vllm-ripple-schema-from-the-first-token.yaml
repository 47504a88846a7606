id: vllm-ripple-schema-from-the-first-token
engine: vllm
title: On Ripple, a request with a schema or a forced call gets no reasoning
cause: '`ripple_config` in `parser/ripple.py` turns `wait_for_reasoning` off.'
advisory: true
releases: [0.35.0, 0.36.0]
searched: vllm ripple parser structured output skips reasoning wait_for_reasoning
intended:
  source: >-
    A comment there says that reasoning is optional, so the schema applies from the first token.
  harmless:
    - {fault: too-early}
reproduction: ripple_reasoning_under_a_schema
matchers:
  - {parser: ripple, fault: too-early}
