id: vllm-gemma4-markup-in-an-argument
engine: vllm
title: On Gemma 4, a streamed argument that holds markup has `<<ddiv>` for `<div>`
cause: >-
  `extract_tool_calls_streaming` in `tool_parsers/gemma4_tool_parser.py` holds a `<` back, and then
  adds it to a text that has it already.
releases: [0.19.0]
fixed_in: 0.24.0
refs: [vllm-project/vllm#38910]
matchers:
  - tool_parser: gemma4
    traits: argument-has-markup
    fault: [call-wrong, stream-differs]
    reply: reasoning-right
    streamed: true
    several_tokens_in_a_step: false
