"""The real vLLM, with a script in place of the model."""

from .adapter import Adapter

__all__ = ["Adapter"]
