format: 1
known_failures:
  - engine: builtin
    parser: Parser
    family: gemma4
    case: ["thinking-off[false]", "thinking-off*"]
    check: "*"
    backend: "*"
    reason: The parser does not read the switch.
    link: https://github.com/vllm-project/vllm/issues/39130
