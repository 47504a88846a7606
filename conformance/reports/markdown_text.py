"""Putting users' text in Markdown as code, so that markup, mentions and links have no effect."""

import re

from ..core.text import counted, one_line

MAX_BYTES = 65_000  # a comment holds 65,536 characters

_MAX_LINE = 1_000
# One word or one code span, with the punctuation around it.
_WORD = re.compile(r"(\(?)(`[^`]+`|\S+?)([).,;:]*)(?= |$)")
_HARMLESS = re.compile(r"`[^`]+`|[A-Za-z0-9]+([-'][A-Za-z]+)*|\d+([.,]\d+)*%?")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def code(text: str) -> str:
    text = _clip(one_line(text))
    ticks = _backticks(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text or not text else f"`{text}`"


def prose(text: str) -> str:
    """Our own sentences, which may quote a user's names. All but plain words become code."""

    def safe(found: re.Match[str]) -> str:
        opening, word, closing = found.groups()
        return opening + (word if _HARMLESS.fullmatch(word) else code(word)) + closing

    words = " ".join(_clip(one_line(text)).split())
    return _LIST_NUMBER.sub(r"\1\\\2", _WORD.sub(safe, words))


def block(text: str, language: str = "text") -> str:
    ticks = _backticks(text, 3)
    return f"{ticks}{language}\n{text}\n{ticks}\n"


def short_block(text: str) -> str:
    return block("\n".join(map(_clip, text.split("\n"))))


def reference(name: str) -> str:
    """A link for `owner/repository#1`."""
    if found := re.fullmatch(r"([\w.-]+/[\w.-]+)#(\d+)", name):
        return f"[{name}](https://github.com/{found[1]}/issues/{found[2]})"
    return code(name)


def table_row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def fitting(
    parts: list[str], max_bytes: int, noun: str, where: str = "see the HTML report or results file"
) -> str:
    """Join as many whole parts as fit in `max_bytes`, and say how many were left out."""
    max_bytes -= 100  # for the closing sentence
    for count, part in enumerate(parts):
        max_bytes -= size(part)
        if max_bytes < 0:
            rest = counted(len(parts) - count, f"more {noun}")
            return "".join(parts[:count]) + f"\n*{rest}: {where}.*\n"
    return "".join(parts)


def size(text: str) -> int:
    return len(text.encode())


def _backticks(text: str, minimum: int) -> str:
    return "`" * max([minimum, *(len(run) + 1 for run in re.findall("`+", text))])


def _clip(line: str) -> str:
    return line if len(line) <= _MAX_LINE else f"{line[:_MAX_LINE]}…"
