id: vllm-responses-json-object-ignored
engine: vllm
title: In Responses, the format `json_object` is never enforced
cause: >-
  `to_sampling_params` in `entrypoints/openai/responses/protocol.py` knows only `json_schema`.
releases: [0.19.0, 0.24.0]
fixed_in: 0.29.0
matchers:
  - {parser: '!gemma4', api: responses, traits: json-object, fault: bypass, drafts: false}
