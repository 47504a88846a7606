id: sglang-command4-stream
engine: sglang
title: >-
  A stream keeps a repeated opener, and loses an answer or a call if the step of the closer is the
  last
cause: >-
  `parse_streaming_increment` of `CohereCommand4Detector` in `parser/reasoning_parser.py` strips no
  opener, and returns at the closer. `finish` then drops what is left.
releases: [0.5.23, 1.0.1]
refs: [sgl-project/sglang#33225]
searched: sglang CohereCommand4Detector json schema empty content START_TEXT, streaming loses answer
reproduction: command_answer_in_one_step
matchers:
  - {parser: cohere_command4, traits: opener-repeated, fault: stream-differs}
  - {parser: cohere_command4, check: stream, traits: [cut-off, closer], fault: text-lost}
  - parser: cohere_command4
    traits: [call, closer, '!forced-call', '!answer-has-closer']
    fault: [call-lost, stream-differs, text-lost]
    reply: [reasoning-right, content-empty]
    several_tokens_in_a_step: true
  - parser: cohere_command4
    check: stream
    traits: meets-stop-string
    fault: text-lost
    reply: [reasoning-right, content-empty]
    several_tokens_in_a_step: true
  - parser: cohere_command4
    check: stream
    traits: call-ends-reasoning
    fault: text-lost
    reply: [reasoning-right, content-empty]
    several_tokens_in_a_step: true
