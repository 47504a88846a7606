"""Reference parsers."""
