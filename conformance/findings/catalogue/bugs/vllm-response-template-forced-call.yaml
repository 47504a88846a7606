id: vllm-response-template-forced-call
engine: vllm
title: >-
  With the `hf` tool parser, a request with a forced call or a strict tool gets HTTP 400, as does a
  forced call with a `$ref` parameter with `beam`
cause: >-
  `_constrain_request` in `parser/response_template.py` declines it, having no grammar for the
  template's calls. `parser/beam.py` has none for a parameter whose type it cannot tell.
releases: [0.35.0, 0.36.0]
searched: vllm response_template hf parser tool_choice required rejected, tool call inside reasoning
intended:
  source: >-
    The docstring of `_constrain_request` says that it rejects what the parser cannot enforce, and
    the error says so too.
reproduction: response_template_forced_call
matchers:
  - {parser: hf, fault: refused, error: response_template parsing cannot guarantee}
  - parser: beam
    traits: [forced-call, ref-parameter]
    fault: refused
    error: response_template parsing cannot guarantee
