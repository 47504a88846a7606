id: sglang-harmony-grammar-start
engine: sglang
title: >-
  With a schema, an answer with no reasoning before it is not constrained, a second reasoning
  message is, and the final message cannot have its header
cause: >-
  The grammar starts after `<|end|>`, which `GptOssDetector` in `parser/reasoning_parser.py` names
  as the closer, and not after the final message's header. After one reasoning message the client
  still gets both sides, so that is only a warning.
releases: [0.5.23, 1.0.1]
searched: >-
  sglang gpt-oss structured output json_schema grammar starts after <|end|> not final channel,
  Responses text.format not supported
workaround: >-
  Serve GPT-OSS with vLLM 0.36.0 and its default grammar backend.
reproduction: [final_message_alone, second_analysis_message]
matchers:
  - {parser: gpt-oss, api: '!ollama', traits: empty-reasoning, fault: bypass}
  - parser: gpt-oss
    check: gate
    traits: '!raw-prompt'
    fault: too-early
    refused_token: '<|start|>'
