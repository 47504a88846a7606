"""Writing a failure as a pytest file that does not need thinkcheck."""
