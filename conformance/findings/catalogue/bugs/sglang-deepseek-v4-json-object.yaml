id: sglang-deepseek-v4-json-object
engine: sglang
title: On DeepSeek V4, `json_object` gets HTTP 400 unless a message holds the word "json"
cause: >-
  `parser/deepseek_recipe_renderer.py` hands the request to deepseek-recipe, which applies this rule
  of DeepSeek's hosted API.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang DeepSeek V4 deepseek-recipe 400 json_object must contain json, strict tool $defs dropped,
  strict tool with response_format
reproduction: json_object_without_the_word
matchers:
  - {traits: json-object, fault: refused, error: must contain the word 'json'}
