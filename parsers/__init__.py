"""Reference parsers. They need nothing but a tokenizer, so they can be copied or used alone."""

from .channels import GptOssParser
from .default import DefaultParser
from .families import Gemma4Parser, NemotronV3Parser, Qwen3Parser
from .frames import Framed
from .markers import MarkerParser
from .messages import MessageParser

__all__ = [
    "DefaultParser",
    "Framed",
    "Gemma4Parser",
    "GptOssParser",
    "MarkerParser",
    "MessageParser",
    "NemotronV3Parser",
    "Qwen3Parser",
]
