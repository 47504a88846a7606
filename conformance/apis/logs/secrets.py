"""Replacing credentials in a request and an output, before anything is made from them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set
from typing import Any

REDACTED = "REDACTED"

_NAME = (
    r"(?:api[-_]?key|authorization|password|passwd|secret|(?:secret|access|private)[-_]?key"
    r"|cookie|(?:api|access|auth|bearer|hf|refresh|session)[-_]?token)"
)
_SECRET_KEY = re.compile(rf"(?i){_NAME}\Z|\A(?:token|auth)\Z")
_VALUE = r"[\w.~+/=-]"
_QUOTE = r"""\\{0,3}["']?"""
# In each pattern, group 1 stays, and the rest is the secret.
_SECRETS_IN_TEXT = [
    re.compile(pattern)
    for pattern in (
        r"""(://)[^\s/?#"'\\<>]{1,1000}(?=@)""",  # a URL's user and password
        rf"(?i)(authorization{_QUOTE}[:=] ?{_QUOTE}(?:bearer|basic|token) ){_VALUE}+",
        rf"(?i)(\bbearer )(?={_VALUE}{{0,100}}\d){_VALUE}{{8,}}",
        rf"(?i)([?&](?:[\w-]{{0,20}}(?:{_NAME}|signature)|key|token|sig)=)[\w.~+/=%-]+",
        rf"(?i)(-api-key{_QUOTE}[:= ] ?{_QUOTE})(?!{REDACTED}){_VALUE}{{8,}}",
        # Elsewhere only a value with letters and digits, so that prose and code stay as they are.
        rf"(?i)({_NAME}{_QUOTE} ?[:=] ?{_QUOTE})"
        rf"(?={_VALUE}{{0,100}}\d)(?={_VALUE}{{0,100}}[a-z]){_VALUE}{{8,}}",
        r"""(\bcurl\s[^|;]{0,1000}?(?<=\s)(?:-u|--user)[ =]?["']?)[^\s"'\\:]{1,200}:[^\s"'\\]+""",
        r"(\b)(?:sk-(?=[\w-]{0,100}[\dA-Z])[\w-]{16,}|hf_[A-Za-z0-9]{30,})",
    )
]
_WORD = re.compile(r"[\w-]{8,}")
_SHORTEST_SECRET_OF_LETTERS = 16


def secrets_in(logged: Any) -> set[str]:
    """The words of the values under keys such as `api_key`, except those that may be prose."""
    words = (word for value in _secret_values(logged) for word in _WORD.findall(value))
    return {w for w in words if len(w) >= _SHORTEST_SECRET_OF_LETTERS or not w.isalpha()}


def redacted(value: Any, known: Set[str]) -> Any:
    """A copy of JSON data or of a text, without the `known` secrets or any that it shows."""
    if isinstance(value, dict):
        return {
            redacted(key, known): REDACTED if _is_secret(key, item) else redacted(item, known)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [redacted(item, known) for item in value]
    if not isinstance(value, str):
        return value
    for pattern in _SECRETS_IN_TEXT:
        value = pattern.sub(rf"\g<1>{REDACTED}", value)
    return _WORD.sub(lambda word: REDACTED if word[0] in known else word[0], value)


def _is_secret(key: str, value: Any) -> bool:
    """A schema's property may be named `api_key` too, but its value is not a text."""
    return isinstance(value, str) and bool(value) and bool(_SECRET_KEY.search(key))


def _secret_values(logged: Any) -> Iterator[str]:
    if isinstance(logged, dict):
        for key, value in logged.items():
            yield from [value] if _is_secret(key, value) else _secret_values(value)
    elif isinstance(logged, list):
        for item in logged:
            yield from _secret_values(item)
