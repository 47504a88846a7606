id: sglang-deepseek-v4-strict-tool-with-a-schema
engine: sglang
title: On DeepSeek V4, a strict tool together with a schema gets HTTP 400
cause: >-
  `parser/deepseek_recipe_renderer.py` hands both to deepseek-recipe, whose
  `resolve_output_constraint` takes only one.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang DeepSeek V4 deepseek-recipe 400 json_object must contain json, strict tool $defs dropped,
  strict tool with response_format
reproduction: strict_deepseek_tool_with_a_schema
matchers:
  - {fault: refused, error: response_format should not be used with tools}
