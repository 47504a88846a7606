id: vllm-reasoning-tokens-of-split-characters
engine: vllm
title: On PLaMo 3 and Ripple, reasoning tokens that hold part of a character are not counted
cause: >-
  `_char_token_counts` in `parser/engine/incremental_lexer.py` cannot find such a token in the text,
  and books it on the first character, which is the opener's.
releases: [0.35.0, 0.36.0]
searched: vllm usage reasoning_tokens 0 or too low count_reasoning_tokens start token in prompt
reproduction: reasoning_tokens_of_split_characters
matchers:
  - {parser: [plamo3, ripple], traits: non-ascii, fault: token-count}
