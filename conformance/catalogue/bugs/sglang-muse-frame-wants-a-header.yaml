id: sglang-muse-frame-wants-a-header
engine: sglang
title: With a schema, a continued answer or a raw completion must first write a message header
cause: >-
  `MuseAnswerFrame` in `parser/answer_frame.py` frames the whole turn unless the prompt ends just
  after the answer's header.
advisory: true
releases: [1.0.1]
signs:
  - {parser: muse, case: [continued-*, raw-completion], fault: answer-refused}
  - {parser: muse, case: raw-completion, fault: bypass}
