id: vllm-qwen3-coder-forced-call-without-arguments
engine: vllm
title: >-
  With `qwen3_coder`, a forced call cannot be written with no arguments as the template has it: the
  model must add a blank line or make up an argument
cause: >-
  The structural tag `qwen_3_coder`, which `tool_parsers/structural_tag_registry.py` takes from
  xgrammar, has a line break after the function's name and another before `</function>`. With no
  parameter between them, the template writes only one.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm qwen3_coder structural tag tool_choice required function with no parameters blank line
reproduction: forced_call_without_arguments
matchers:
  - tool_parser: qwen3_coder
    check: forced
    traits: [forced-call, no-arguments]
    fault: answer-refused
    refused_token: [/, '</']
