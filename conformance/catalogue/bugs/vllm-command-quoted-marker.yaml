id: vllm-command-quoted-marker
engine: vllm
title: A quoted marker is deleted, moves text to the other side, or cuts a call short
cause: >-
  `parse` and `parse_delta` in `parser/cohere_command.py` give the text to a filter of
  `cohere_melody`, which acts on a marker wherever it stands.
releases: [0.35.0, 0.36.0]
signs:
  - parser: [cohere_command3, cohere_command4]
    case:
      - closer-in-answer*
      - closer-in-arguments*
      - opener-in-answer*
      - tool-marker-in-reasoning
      - tool-call-drafted-in-reasoning
    fault: [text-lost, text-added, answer-in-reasoning, call-wrong]
