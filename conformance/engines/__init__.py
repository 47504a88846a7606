"""What runs a parser: the builtin engine, or a real one in its own interpreter."""
