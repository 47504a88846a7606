"""Violation a family's tokenizer, and rendering a case to a request and a script."""
