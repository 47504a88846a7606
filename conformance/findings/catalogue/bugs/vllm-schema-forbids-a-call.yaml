id: vllm-schema-forbids-a-call
engine: vllm
title: >-
  With a schema and `tool_choice: auto`, a tool that is not strict cannot be called
cause: >-
  `_apply_structural_tag` in `parser/abstract_parser.py` joins the schema with a grammar for calls
  only if a tool is strict and the tool parser has a structural tag. Otherwise the schema applies
  alone.
advisory: true
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
refs: [vllm-project/vllm#39929]
workaround: >-
  On 0.36.0, set `strict: true` on the tool for Qwen3, Qwen3.5 and Nemotron 3; for Gemma 4, leave
  the schema out while the model may call tools, and then ask for the answer with the schema and
  `tool_choice: none`.
reproduction: call_under_a_schema
matchers:
  - {traits: [call, own-schema], fault: call-forbidden}
