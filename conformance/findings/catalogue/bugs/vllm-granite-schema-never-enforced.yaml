id: vllm-granite-schema-never-enforced
engine: vllm
title: >-
  With the `granite` parser, the schema is never enforced
cause: >-
  `GraniteReasoningParser` in `reasoning/granite_reasoning_parser.py` has no `is_reasoning_end`, and
  the one that it inherits returns nothing.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm granite reasoning parser is_reasoning_end structured output not applied, streaming loses text
reproduction: granite_schema
matchers:
  - {parser: granite, traits: ['!skips-thinking', '!continued', '!plain-completion'], fault: bypass}
  - {parser: granite, traits: [continued, thinking-off], fault: bypass}
