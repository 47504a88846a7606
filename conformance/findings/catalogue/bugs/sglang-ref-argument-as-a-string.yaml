id: sglang-ref-argument-as-a-string
engine: sglang
title: An argument behind a `$ref`, such as a nested Pydantic model, arrives as a string
cause: >-
  `infer_type_from_json_schema` and `extract_types_from_schema` in `function_call/utils.py` do not
  follow a `$ref`, and neither do the Hunyuan, MiMo and Step 3 detectors. They take the parameter
  for a string. `glm` and `ling3` do so only in a stream.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang tool argument $ref $defs nested object returned as string infer_type_from_json_schema
workaround: >-
  On Qwen3.5 and Nemotron 3, write the parameter's schema in place of the `$ref`.
reproduction: argument_behind_a_ref
matchers:
  - tool_parser: [qwen3_coder, nanbeige, step3p5, step5, step3, glm, ling3, hunyuan, mimo,
      minimax-m2, granite_toolcall_parser]
    traits: ref-parameter
    fault: call-wrong
    reply: '!arguments-empty'
