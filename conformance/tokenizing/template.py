"""Rendering a chat template as the engines do, with errors that name its line."""

from __future__ import annotations

import traceback
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..exchange import Request
from ..guards.time_limit import TimeLimit, TimeLimitExceeded

RENDER_SECONDS = 5
# Some templates print today's date, and results must not change from day to day.
# transformers lets no function into a template, so a macro hides its clock. It adds no line.
_FIELDS = "".join(f" | replace('%{c}', '{datetime(2026, 1, 1):%{c}}')" for c in "YymdBbAaHMS")
_CLOCK = "{% macro strftime_now(f) %}{{ f" + _FIELDS + " }}{% endmacro %}{{ '' }}"


@dataclass(frozen=True)
class Template:
    text: str
    origin: str

    @classmethod
    def read(cls, path: Path) -> Template:
        try:
            return cls(path.read_text(encoding="utf-8-sig"), str(path))
        except OSError as error:
            raise InputError(f"{path}: cannot read the template: {error.strerror}") from None
        except UnicodeDecodeError as error:
            raise InputError(f"{path}: the template is not UTF-8 text: {error.reason}") from None

    @classmethod
    def of(cls, tokenizer: Any, label: str) -> Template:
        try:
            return cls(tokenizer.get_chat_template(), f"{label}/chat_template")
        except ValueError:
            raise InputError(f"{label}: the tokenizer has no chat template") from None

    def render(self, tokenizer: Any, request: Request) -> str:
        """The prompt's text. transformers runs the template in Jinja's sandbox."""
        if request.prompt is not None:
            return request.prompt
        arguments = {
            "tools": request.tools,
            "add_generation_prompt": not request.continue_final_message,
            "continue_final_message": request.continue_final_message,
            **request.chat_template_kwargs,
            "chat_template": _CLOCK + self.text if "strftime_now" in self.text else self.text,
            "tokenize": False,
        }
        try:
            with TimeLimit(RENDER_SECONDS):
                return str(tokenizer.apply_chat_template(request.messages, **arguments))
        except TimeLimitExceeded as error:
            raise self._error(error, f"the template did not end in {RENDER_SECONDS} s") from None
        except Exception as error:  # a template can raise anything
            cause = f"{type(error).__name__}: {error}".splitlines()[0]
            raise self._error(error, f"the template raised {cause}") from None

    def _error(self, error: BaseException, cause: str) -> InputError:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == "<template>"]
        line = getattr(error, "lineno", lines[-1] if lines else None)
        return InputError(f"{self.origin}{f':{line}' if line else ''}: {cause}")
