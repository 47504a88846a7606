"""The suite, run on an operator's own deployment."""
