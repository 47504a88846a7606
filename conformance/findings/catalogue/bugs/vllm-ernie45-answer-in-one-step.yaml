id: vllm-ernie45-answer-in-one-step
engine: vllm
title: >-
  On ERNIE 4.5 with tools offered, an answer that is streamed in one step with the closer loses its
  start
cause: >-
  The reasoning parser has taken `<response>` off the text. `extract_tool_calls_streaming` in
  `tool_parsers/ernie45_tool_parser.py` sees its id, and cuts again.
releases: [0.35.0, 0.36.0]
searched: vllm ernie45 parser <response> tags, tool call lost, several tool calls in one delta
reproduction: ernie_answer_in_one_step
matchers:
  - parser: ernie45
    tool_parser: ernie45
    traits: [tools, '!stop-string', '!call']
    fault: text-lost
    several_tokens_in_a_step: true
  - parser: ernie45
    tool_parser: ernie45
    traits: [call, reasoning-drafts-call]
    fault: stream-differs
    several_tokens_in_a_step: true
