id: sglang-command4-bare-answer
engine: sglang
title: With a schema or a forced call, the client gets neither content nor a call
cause: >-
  The grammar starts at the closer and forbids `<|START_TEXT|>`. `CohereCommand4Detector` in
  `parser/reasoning_parser.py` drops text that has no such marker before it.
releases: [0.5.23, 1.0.1]
signs:
  - parser: cohere_command4
    check: gate
    case:
      - '!tool-marker-in-reasoning'
      - '!tool-call-drafted-in-reasoning'
      - '!stop-string-in-reasoning'
    fault: text-lost
    got: 'content nothing, with a schema'
  - parser: cohere_command4
    case: [tool-choice-*, '!*[false]']
    fault: call-lost
    got: content nothing
