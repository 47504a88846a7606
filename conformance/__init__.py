"""A conformance kit for LLM reasoning parsers."""
