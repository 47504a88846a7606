id: vllm-ernie45-calls-in-one-step
engine: vllm
title: On ERNIE 4.5, a stream loses all but the first of the calls that arrive in its last step
cause: >-
  `extract_tool_calls_streaming` in `tool_parsers/ernie45_tool_parser.py` sends one call in each
  step, and keeps the rest for a next step.
releases: [0.35.0, 0.36.0]
refs: [vllm-project/vllm#48294]
searched: vllm ernie45 parser <response> tags, tool call lost, several tool calls in one delta
reproduction: ernie_calls_in_one_step
matchers:
  - tool_parser: ernie45
    traits: [several-calls, '!text-before-call', '!stop-string']
    fault: [call-lost, text-lost, stream-differs]
    several_tokens_in_a_step: true
