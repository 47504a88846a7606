"""The engine that runs a Python parser class in this process."""
