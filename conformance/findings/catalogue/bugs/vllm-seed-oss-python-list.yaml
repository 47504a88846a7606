id: vllm-seed-oss-python-list
engine: vllm
title: >-
  A list or an object that is spelled as the template spells it arrives as a string
cause: >-
  The template writes a list or an object as Python does. `parser/qwen3.py`, on which
  `parser/seed_oss.py` builds, takes it only as JSON.
advisory: true
releases: [0.35.0, 0.36.0]
searched: >-
  vllm seed_oss tool parser parameter newline trimmed, Python list literal returned as string
reproduction: list_as_python_writes_it
matchers:
  - {parser: seed_oss, traits: [arguments-not-all-text, '!ref-parameter'], fault: call-wrong}
