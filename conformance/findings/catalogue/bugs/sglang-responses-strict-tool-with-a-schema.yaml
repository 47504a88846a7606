id: sglang-responses-strict-tool-with-a-schema
engine: sglang
title: In Responses, a strict tool together with a schema gets HTTP 400
cause: '`to_sampling_params` in `entrypoints/openai/protocol.py` declines two grammars.'
releases: [0.5.23, 1.0.1]
searched: >-
  sglang response_format json_schema together with tools: model cannot call a tool, or cannot
  combine tool calls with constrained decoding
intended:
  source: The error says that the two cannot be combined, and asks to remove one.
workaround: >-
  Keep the tool strict, but leave the schema out while the model may call tools, and then ask for
  the answer with the schema and `tool_choice: none`.
reproduction: responses_strict_tool_with_a_schema
matchers:
  - {api: responses, fault: refused, error: Cannot combine tool calls with constrained}
