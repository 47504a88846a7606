id: sglang-responses-harmony-schema
engine: sglang
title: On GPT-OSS in Responses, any schema gets HTTP 400
cause: '`create_responses` in `entrypoints/openai/serving_responses.py` declines it.'
releases: [0.5.23, 1.0.1]
searched: >-
  sglang gpt-oss structured output json_schema grammar starts after <|end|> not final channel,
  Responses text.format not supported
intended:
  source: >-
    A comment there says that the schema would apply from the first token, and the error says that
    it is not supported.
workaround: >-
  Serve GPT-OSS with vLLM 0.36.0, since SGLang's chat API takes the schema but starts it in the
  wrong place.
reproduction: responses_takes_no_schema
matchers:
  - {api: responses, fault: refused, error: not supported with gpt-oss}
