"""The flags of `sglang serve`."""

from __future__ import annotations

from typing import Any

from sglang.srt.runtime_context import SpawnRanks, create_context, use_context
from sglang.srt.server_args import ServerArgs

from ..adapter import ModelFolder


class Launch:
    def __init__(self, model: ModelFolder, **flags: str) -> None:
        self.server_args = ServerArgs(model_path=model.path, device="cpu", **flags)
        ranks = SpawnRanks(world_rank=0)
        self._context = create_context(self.server_args, role="tokenizer", ranks=ranks)

    def active(self) -> Any:
        """SGLang reads its flags from a global. Inside this block, they are this launch's."""
        return use_context(self._context)
