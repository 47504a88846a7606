id: vllm-offline-gemma4-thinking-off
engine: vllm
title: '`LLM.chat` with thinking off never enforces the schema'
cause: >-
  It passes no `reasoning_parser_kwargs`, and without them `parser/gemma4.py` takes thinking for on.
releases: [0.24.0]
fixed_in: 0.29.0
signs:
  - parser: gemma4
    case: ['*-off', '*-off[false]', '*-off[null]', '*[false]', '!tool-result-quotes-opener-off']
    api: offline
    fault: bypass
    got: ^false$|Oslo\.›$
