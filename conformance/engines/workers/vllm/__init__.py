"""The real vLLM, with a script in place of the model."""

from typing import Any


def __getattr__(name: str) -> Any:
    """Import vLLM late, so that the modules which do not need it load anywhere."""
    if name != "Adapter":
        raise AttributeError(name)
    from .adapter import Adapter

    return Adapter
