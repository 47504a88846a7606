"""A conformance kit for LLM reasoning parsers.

Its Python interface is `thinkcheck.parsers` and the pytest fixture. The rest is internal.
"""

__all__: list[str] = []
