id: vllm-responses-item-without-an-id
engine: vllm
title: In Responses, an earlier reasoning item that has no id, as Codex sends it, gets HTTP 400
cause: >-
  `ResponsesRequest` in `entrypoints/openai/responses/protocol.py` validates the input with the
  openai package's types, which demand the id.
releases: [0.19.0]
fixed_in: 0.24.0
matchers:
  - api: responses
    traits: later-turn
    fault: refused
    http_status: 400
    error: "validation errors.*\\s.*'loc': \\('body', 'input'"
