id: ollama-argument-behind-a-ref
engine: ollama
title: On Qwen3.5 and Nemotron, an object whose parameter is a `$ref` arrives as a string
cause: >-
  `ToolProperty` in `api/types.go` has no `$ref`, so `parseValue` in `model/parsers/qwen3coder.go`
  finds no type and keeps the text.
releases: [0.20.2, 0.24.0]
searched: ollama tool parameter $ref $defs dropped, nested object argument returned as string
workaround: Write the parameter's schema in place of the `$ref`.
reproduction: argument_behind_a_ref
matchers:
  - parser: [qwen3.5, nemotron-3-nano]
    traits: [ref-parameter, arguments-not-all-text]
    fault: call-wrong
