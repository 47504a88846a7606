id: vllm-ref-argument-is-a-string
engine: vllm
title: An argument whose schema is a `$ref`, such as a nested Pydantic model, arrives as a string
cause: >-
  These formats write a value without its type. `extract_types_from_schema` in
  `tool_parsers/utils.py` follows no `$ref`, and takes such a parameter for a string. So do
  `_get_schema_options` in `tool_parsers/hy_v3_tool_parser.py`, `_schema_types` in
  `parser/chat_parsing/response_parser.py`, and in 0.19.0 `_convert_param_value` in
  `tool_parsers/qwen3coder_tool_parser.py`.
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
refs: [vllm-project/vllm#46924]
searched: >-
  vllm tool call argument $ref $defs nested pydantic object returned as string qwen3_coder parser
workaround: >-
  Write the parameter's schema in its place, with no `$ref`.
reproduction: argument_behind_a_ref
matchers:
  - tool_parser: [beam, 'glm4*', granite_toolcall_parser, hy_v3, k2_horizon, ling3, mimo, minimax_m2,
      qwen3_coder, qwen3_xml, qwen4, seed_oss, step3, step3p5, step5, zaya]
    traits: [ref-parameter, arguments-not-all-text]
    fault: call-wrong
    reply: ['!arguments-empty', '!arguments-not-json']
