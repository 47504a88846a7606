id: sglang-response-template-strict-tool
engine: sglang
title: >-
  With the `response_template` tool parser, a request with a strict tool or `parallel_tool_calls:
  false` gets HTTP 400
cause: >-
  `validate_structure_constraint_request` in `parser/response_template.py` declines it, having no
  grammar for the template's calls.
releases: [0.5.23, 1.0.1]
searched: sglang response_template tool parser does not support strict tool constraints
intended:
  source: >-
    The docstring of that function says that it raises for a constraint which the template cannot
    hold.
reproduction: response_template_strict_tool
matchers:
  - {parser: response_template, fault: refused, error: does not support strict tool constraints}
  - {parser: response_template, fault: refused, error: cannot enforce parallel_tool_calls}
