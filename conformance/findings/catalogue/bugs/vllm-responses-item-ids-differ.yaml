id: vllm-responses-item-ids-differ
engine: vllm
title: In Responses, the items of a stream have other ids in its summary
cause: >-
  `_process_simple_streaming_events` in `entrypoints/openai/responses/serving.py` makes its own ids,
  and `parser/abstract_parser.py` makes new ones when it parses the whole output for the summary.
releases: [0.19.0, 0.24.0, 0.29.0]
fixed_in: 0.35.0
matchers:
  - {api: responses, fault: protocol, reply: item-ids-differ}
