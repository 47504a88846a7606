id: vllm-gemma4-responses-call-as-text
engine: vllm
title: In Responses, each call arrives as text
cause: >-
  `adjust_request` in `tool_parsers/gemma4_tool_parser.py` keeps special tokens only for chat.
releases: [0.19.0]
fixed_in: 0.24.0
signs:
  - {parser: gemma4, api: responses, fault: [call-lost, text-added], got: 'content ‹(Let me look\.)?call:'}
