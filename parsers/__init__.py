"""Reference parsers. They need nothing but a tokenizer, so they can be copied or used alone."""

from .channels import GptOssParser
from .default import DefaultParser
from .families import Gemma4Parser, NemotronV3Parser, Qwen3Parser
from .markers import MarkerParser

__all__ = [
    "DefaultParser",
    "Gemma4Parser",
    "GptOssParser",
    "MarkerParser",
    "NemotronV3Parser",
    "Qwen3Parser",
]
