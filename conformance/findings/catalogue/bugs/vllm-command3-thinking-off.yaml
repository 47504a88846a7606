id: vllm-command3-thinking-off
engine: vllm
title: If the prompt does not close reasoning when it is off, the schema is never enforced
cause: >-
  `is_reasoning_end` in `reasoning/cohere_command_reasoning_parser.py` waits for a closer, and does
  not read `reasoning`. With that off, the template of Cohere's melody library writes no marker.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm Cohere Command reasoning parser: structured output not enforced with reasoning off, reasoning
  tokens count tool call
reproduction: command_schema_with_thinking_off
matchers:
  - {parser: cohere_command3, check: gate, traits: [thinking-off, '!continued'], fault: bypass}
  - {parser: cohere_command3, check: gate, traits: effort-none, fault: bypass}
