id: sglang-command4-bare-answer
engine: sglang
title: With a schema or a forced call, the client gets neither content nor a call
cause: >-
  The grammar starts at the closer and forbids `<|START_TEXT|>`. `CohereCommand4Detector` in
  `parser/reasoning_parser.py` drops text that has no such marker before it.
releases: [0.5.23, 1.0.1]
searched: sglang CohereCommand4Detector json schema empty content START_TEXT, streaming loses answer
reproduction: command_answer_under_a_schema
matchers:
  - parser: cohere_command4
    check: gate
    traits: ['!reasoning-has-tool-marker', '!meets-stop-string']
    fault: text-lost
    reply: content-empty
  - parser: cohere_command4
    traits: [forced-call, thinking-on]
    fault: call-lost
    reply: content-empty
