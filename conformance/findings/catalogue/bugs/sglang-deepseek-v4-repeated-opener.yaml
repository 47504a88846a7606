id: sglang-deepseek-v4-repeated-opener
engine: sglang
title: On DeepSeek V4, an opener that the model repeats stays in the reasoning
cause: >-
  `parser/deepseek_recipe_output.py` leaves the parsing to deepseek-recipe, which starts inside the
  reasoning and takes the opener for text.
advisory: true
releases: [0.5.23, 1.0.1]
searched: >-
  repeated <think> start token kept in reasoning_content when the prompt already ends with <think>
reproduction: repeated_deepseek_opener
matchers:
  - parser: 'deepseek-v4*'
    traits: opener-repeated
    fault: marker-leaked
    reply: reasoning-has-opener
