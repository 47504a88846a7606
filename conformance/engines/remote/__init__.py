"""A real engine, driven through a worker in its own interpreter."""

from .engine import RemoteEngine

__all__ = ["RemoteEngine"]
