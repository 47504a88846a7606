id: vllm-olmo3-closer-and-line-break
engine: vllm
title: If a line break follows the closer, the schema is never enforced
cause: >-
  `is_reasoning_end` in `reasoning/olmo3_reasoning_parser.py` looks for the token `>`, which the
  tokenizer joins to a line break.
releases: [0.35.0, 0.36.0]
refs: [vllm-project/vllm#31954]
reproduction: olmo_line_break_after_the_closer
matchers:
  - parser: olmo3
    check: [prompt, gate]
    traits: ['!plain-completion', '!continued']
    fault: bypass
