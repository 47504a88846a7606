id: vllm-harmony-stop-string-kept
engine: vllm
title: On GPT-OSS, the answer ends with the `stop` string, which should be left out
cause: >-
  `parse` and `parse_delta` in `parser/harmony.py` read ids, and the stop string is cut only from
  the text.
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
reproduction: stop_string_in_the_answer
matchers:
  - {parser: openai_gptoss, traits: meets-stop-string, fault: text-added, reply: reasoning-right}
