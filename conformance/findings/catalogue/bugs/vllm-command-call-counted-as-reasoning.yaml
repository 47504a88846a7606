id: vllm-command-call-counted-as-reasoning
engine: vllm
title: On Command, a call with no closer before it is counted as reasoning tokens
cause: >-
  `count_reasoning_tokens` in `parser/cohere_command.py` counts up to a closer, while its filter
  also ends the reasoning at a call.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm Cohere Command reasoning parser: structured output not enforced with reasoning off, reasoning
  tokens count tool call
reproduction: call_counted_as_reasoning
matchers:
  - parser: 'cohere_command*'
    traits: call-ends-reasoning
    fault: token-count
    reply: '!no-tokens-counted'
