id: sglang-call-under-a-schema
engine: sglang
title: With a schema and `tool_choice` auto, the model cannot call a tool
cause: >-
  `to_sampling_params` in `entrypoints/openai/protocol.py` sets the schema as the only grammar. Only
  the answer frames of a few parsers leave room for a call.
advisory: true
releases: [0.5.23, 1.0.1]
searched: >-
  sglang response_format json_schema together with tools: model cannot call a tool, or cannot
  combine tool calls with constrained decoding
workaround: >-
  On Qwen3, Qwen3.5, Gemma 4 and Nemotron 3, leave the schema out while the model may call tools,
  and then ask for the answer with the schema and `tool_choice: none`.
reproduction: call_under_a_schema
matchers:
  - {traits: [call, own-schema], fault: call-forbidden}
