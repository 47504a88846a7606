"""Formatting text for messages. Control characters in a user's or an engine's text are escaped."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

# Control characters, line separators, direction overrides, surrogates and non-characters.
_UNSAFE = re.compile(
    r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """Escape each character that a terminal or an XML file would not show. Newlines are kept."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "⏎")


def quoted(text: str | None, limit: int = 120) -> str:
    """A value as a message shows it, without the middle of a long one."""
    if text is None:
        return "nothing"
    if len(text) > limit:
        text = f"{text[: limit // 2]}…{text[-limit // 2 :]}"
    return f"‹{one_line(text)}›"


def tail(text: str, length: int) -> str:
    """The last `length` characters, with an ellipsis if the text is longer."""
    return f"…{text[-length:]}" if len(text) > length else text


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    """Such as `a, b and c`."""
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def suggestion(word: str, choices: Iterable[str]) -> str:
    close = get_close_matches(word, list(choices), n=1)
    return f"; did you mean `{close[0]}`?" if close else ""
