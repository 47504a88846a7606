id: vllm-muse-schema-never-enforced
engine: vllm
title: On Muse, the schema is never enforced
cause: >-
  `is_reasoning_end` in `reasoning/muse_reasoning_parser.py` and `_header_ends_reasoning` in
  `parser/muse.py` are true only for a message to a tool, never for one to the user.
releases: [0.35.0, 0.36.0]
refs: [vllm-project/vllm#52594]
reproduction: muse_schema
matchers:
  - parser: [muse, muse_glimmer, musespark]
    check: [prompt, gate]
    traits: '!plain-completion'
    fault: bypass
