"""The model folder that an engine is pointed at."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

from ..workers.adapter import ModelFolder

if TYPE_CHECKING:
    from ...tokenizing.model import Model


def write_folder(model: Model, folder: Path) -> ModelFolder:
    """Save the tokenizer, and describe a tiny model around it. No weights are ever loaded."""
    model.save(folder)
    stop_ids = tuple(model.stop_ids)
    config = {
        "architectures": ["LlamaForCausalLM"],
        "model_type": "llama",
        "hidden_size": 64,
        "intermediate_size": 64,
        "num_attention_heads": 1,
        "num_hidden_layers": 1,
        "max_position_embeddings": 131072,
        "torch_dtype": "float32",
        "vocab_size": max(model.tokenizer.get_vocab().values()) + 1,
        "eos_token_id": stop_ids,
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "generation_config.json").write_text(json.dumps({"eos_token_id": stop_ids}))
    return ModelFolder(str(folder), stop_ids)
