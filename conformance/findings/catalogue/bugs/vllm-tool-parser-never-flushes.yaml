id: vllm-tool-parser-never-flushes
engine: vllm
title: With tools offered, or in Messages even without them, a streamed answer loses a last `<`
cause: >-
  `_extract_content` in `tool_parsers/hermes_tool_parser.py` holds back what may start a call, as
  some other tool parsers do, and nothing flushes it. In Messages the tool parser runs with no tools
  too, because `_convert_tool_choice` in `entrypoints/anthropic/serving.py` sets no `none`.
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
reproduction: [answer_that_ends_like_a_call, messages_text_held_back]
merged:
  vllm-tool-parser-keeps-held-back-text:
    - tool_parser: [hermes, poolside_v1, step3]
      check: stream
      traits: [tools, answer-ends-like-marker]
      fault: [text-lost, stream-differs]
      reply: [reasoning-right, content-cut-short]
    - release: '0.19.*'
      tool_parser: gemma4
      traits: [tools, answer-ends-like-marker]
      fault: text-lost
  vllm-messages-held-back-text:
    - tool_parser: hermes
      api: messages
      check: stream
      traits: [answer-ends-like-marker, '!tools']
      fault: text-lost
