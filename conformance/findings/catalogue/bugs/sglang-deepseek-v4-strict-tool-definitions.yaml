id: sglang-deepseek-v4-strict-tool-definitions
engine: sglang
title: >-
  On DeepSeek V4, the model is not shown the `$defs` of a strict tool, and so not the fields of a
  nested model
cause: >-
  `parser/deepseek_recipe_renderer.py` hands the tools to deepseek-recipe, which rewrites a strict
  tool's schema. It keeps each `$ref`, and drops `$defs`.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang DeepSeek V4 deepseek-recipe 400 json_object must contain json, strict tool $defs dropped,
  strict tool with response_format
reproduction: definitions_of_a_strict_tool
matchers:
  - parser: 'deepseek-v4*'
    api: '!ollama'
    traits: strict-tool
    fault: not-shown
    reply: [tool-not-shown, '!template-omits-it']
