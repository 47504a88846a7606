id: vllm-response-template-regions
engine: vllm
title: >-
  With the `hf` parser, an opener that is quoted in the answer starts reasoning, and a call with no
  closer before it is returned as reasoning
cause: >-
  `ResponseParser` in `parser/chat_parsing/response_parser.py` looks for every opener in an answer
  that has no opener of its own, and only for the closer in reasoning.
advisory: true
releases: [0.35.0, 0.36.0]
searched: vllm response_template hf parser tool_choice required rejected, tool call inside reasoning
reproduction: response_template_call_without_a_closer
matchers:
  - {parser: hf, traits: answer-has-opener, fault: answer-in-reasoning}
  - {parser: hf, traits: call-ends-reasoning, fault: [call-lost, marker-leaked]}
  - {parser: hf, traits: [call, reasoning-drafts-call], fault: [call-lost, marker-leaked]}
