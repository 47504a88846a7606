id: vllm-harmony-final-json-header
engine: vllm
title: On GPT-OSS with a schema, the header `final json` gives null content
cause: >-
  In `parser/harmony.py`, `_JSON_CONSTRAINS` offers that header, and `from_channel_and_recipient`
  ignores its message.
releases: [0.35.0]
reproduction: header_that_the_grammar_offers
