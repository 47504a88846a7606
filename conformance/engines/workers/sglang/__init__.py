"""SGLang's request handling, reasoning parsers and grammars, around a scripted model."""

from __future__ import annotations

from sglang import __version__
from sglang.srt.parser.reasoning_parser import ReasoningParser

from ....errors import UnsupportedError
from ..adapter import Description, ModelFolder
from .grammars import SglangBackend
from .subject import SglangSubject

# Its outlines backend can neither stop nor roll back, so there is no contract to hold it to.
BACKENDS = ("xgrammar", "llguidance")


class Adapter:
    def describe(self) -> Description:
        return Description(
            version=__version__,
            parsers=tuple(ReasoningParser.DetectorMap),
            backends=BACKENDS,
            default_backends={"gate": BACKENDS[:1], "termination": BACKENDS},
        )

    def load_plugin(self, path: str) -> list[str]:
        raise UnsupportedError("it has no parser plugins")

    def subject(self, parser: str, model: ModelFolder) -> SglangSubject:
        return SglangSubject(parser, model)

    def backend(self, name: str, model: ModelFolder) -> SglangBackend:
        return SglangBackend(name, model)
