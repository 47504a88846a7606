"""Loading what a run will need while a real engine starts, which leaves this process idle."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module

from ..findings.catalogue.bug import catalogue
from ..formats.model import import_transformers
from ..suite.clients import client_entries


@contextmanager
def preloading() -> Iterator[None]:
    """What is not loaded when the block ends, or fails to load, is loaded again where it is used.

    The thread has ended by then, so it is safe to fork afterwards.
    """
    meanwhile = ThreadPoolExecutor(1)
    try:
        meanwhile.submit(lambda: import_transformers().AutoTokenizer)
        meanwhile.submit(catalogue)
        meanwhile.submit(client_entries)
        meanwhile.submit(import_module, "openai.resources.chat")
        yield
    finally:
        meanwhile.shutdown(cancel_futures=True)
