id: sglang-messages-end-of-a-call
engine: sglang
title: >-
  In a Messages stream, a call loses the end of its arguments if that comes in one step with the line
  break before the next call
cause: >-
  `_process_tool_call_stream` in `entrypoints/openai/serving_chat.py` sends a step's text before its
  arguments. `_generate_anthropic_stream` in `entrypoints/anthropic/serving.py` then opens a text
  block, and drops arguments that have no open block.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang Anthropic messages stream drops input_json_delta, tool arguments truncated after text block
  between calls
reproduction: messages_end_of_a_call
matchers:
  - api: messages
    tool_parser: [qwen3_coder, nanbeige, step3p5, step5]
    traits: several-calls
    fault: [call-wrong, stream-differs]
    reply: arguments-not-json
    several_tokens_in_a_step: true
