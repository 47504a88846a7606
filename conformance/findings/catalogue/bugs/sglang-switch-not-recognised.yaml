id: sglang-switch-not-recognised
engine: sglang
title: With thinking off, the schema is never enforced and a call is not forced
cause: >-
  `detect_reasoning_pattern` in `parser/template_detection.py` finds no switch in these templates,
  so `_get_reasoning_from_request` in `entrypoints/openai/serving_chat.py` takes the detector's
  default, `always`, and the grammar waits for a closer. The answer is counted as reasoning tokens too.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang thinking disabled json schema not enforced, template detection misses toggle, Apertus
  Command
reproduction: schema_with_an_unrecognised_switch
matchers:
  - {parser: [apertus2509, cohere_command4], traits: thinking-off, fault: [bypass, unforced]}
  - {parser: [apertus2509, cohere_command4], traits: effort-none, fault: [bypass, unforced]}
  - parser: cohere_command4
    traits: [forced-call, thinking-off]
    fault: [call-lost, marker-leaked]
  - {parser: [apertus2509, cohere_command4], traits: thinking-off, fault: token-count}
  - {parser: [apertus2509, cohere_command4], traits: effort-none, fault: token-count}
