id: sglang-harmony-marker-look-alike
engine: sglang
title: After `<|` in the reasoning, the markers and the answer are returned as reasoning
cause: '`iter_tokens` in `parser/harmony_parser.py` skips to the next `|>`, and so over `<|end|>`.'
releases: [0.5.23, 1.0.1]
searched: >-
  sglang harmony_parser iter_tokens "<|" in analysis text swallows <|end|>, answer in reasoning
workaround: >-
  Use the Responses API.
reproduction: reasoning_like_a_harmony_marker
matchers:
  - parser: gpt-oss
    traits: reasoning-like-marker
    fault: answer-in-reasoning
    reply: content-empty
