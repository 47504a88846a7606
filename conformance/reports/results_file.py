"""The results file: a Run as JSON, from which every other report can be made."""

import json
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from ..core.results import Run

FORMAT = 1
MAX_BYTES = 1_000_000_000

# Other programs rely on these, so they are written even where they hold the default.
_ALWAYS_WRITTEN = {"known", "message"}
_OPTIONAL = {
    *("remarks", "advisories", "cases", "commits", "own_failure", "crashes_excused_unnamed"),
    *("keyword", "audits", "server_left_out", "unchecked_entries"),
}


def to_json(run: Run) -> str:
    """One result to a line, so that two files compare well with ordinary tools."""
    encode = json.JSONEncoder(default=_as_object).encode
    facts: dict[str, Any] = {
        field.name: dict(sorted(value.items())) if isinstance(value, dict) else value
        for field in fields(run)
        for value in [getattr(run, field.name)]
        if field.name != "results"
    }
    facts["findings"] = [finding for finding in run.findings if not finding.advisory]
    facts["advisories"] = [finding for finding in run.findings if finding.advisory]
    written = {name: value for name, value in facts.items() if value or name not in _OPTIONAL}
    head = "".join(f' "{name}": {encode(value)},\n' for name, value in written.items())
    rows = ",".join(f"\n  {encode(result)}" for result in sorted(run.results, key=lambda r: r.key))
    return f'{{"format": {FORMAT},\n{head} "results": [{rows}\n ]}}\n'


def _as_object(record: Any) -> dict[str, Any]:
    return {
        name: value
        for name, default in _defaults(record.__class__)
        if (value := getattr(record, name)) != default or name in _ALWAYS_WRITTEN
    }


@cache
def _defaults(kind: Any) -> list[tuple[str, Any]]:
    return [(field.name, field.default) for field in fields(kind)]


def read_run(path: Path) -> Run:
    from pydantic import TypeAdapter, ValidationError

    data = _read_json(path)
    if not isinstance(data, dict) or type(data.get("format")) is not int:
        raise InputError(f"{path}: not a thinkcheck results file; `--json` writes one")
    if data["format"] > FORMAT:
        raise InputError(f"{path}: format {data['format']} needs a newer thinkcheck")
    if isinstance(data.get("findings"), list) and isinstance(data.get("advisories"), list):
        data["findings"] += data["advisories"]
    try:
        return TypeAdapter(Run).validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(
            f"{path}: not a thinkcheck results file: {place}: {first['msg']}"
        ) from None


def _read_json(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
        source = path.read_bytes()
        return json.loads(source)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from error
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            cause = "the file is empty; did the run that writes it finish?"
        elif error.doc.lstrip().startswith("{"):
            cause = f"the results file is cut short or damaged ({error.msg})"
        else:
            cause = "not JSON, so not a thinkcheck results file; `--json` writes one"
        raise InputError(f"{path}:{error.lineno}: {cause}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}: not a thinkcheck results file; `--json` writes one") from None
