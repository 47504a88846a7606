"""The audit's table: for each thinking setting, whether each kind of check passes."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from ..core.audit_record import AnswerCell, CellStatus
from ..core.results import Result

ROWS = {"true": "thinking on", "false": "thinking off", "absent": "by default"}
COLUMNS = {
    "schema enforced": ("prompt", "gate"),
    "reasoning apart": ("split", "stream", "buffering", "protocol"),
    "calls arrive": ("calls", "forced"),
    "prompt whole": ("rendering",),
}
FOOTNOTE = "* Some cases fail here, but only with other requests or with unusual model output."

_TEXTS = {"ok": "ok", "other": "ok*", "known": "known failure", "not-checked": "not checked"}


def checked_cells(results: Sequence[Result], settings: Mapping[str, str]) -> list[AnswerCell]:
    """The table with only its counts of checked cases. `settings` has each case's setting."""
    checked = [result for result in results if result.status != "skip"]
    cells = (AnswerCell(row, column, 0, 0, "not-checked") for row in ROWS for column in COLUMNS)
    return [replace(cell, checked=len(_cases_in(cell, checked, settings))) for cell in cells]


def with_failures(
    cell: AnswerCell,
    failures: Sequence[Result],
    blocking: Collection[Result],
    settings: Mapping[str, str],
) -> AnswerCell:
    """`blocking` are those of the failures that fail the audit."""
    status: CellStatus = "ok" if cell.checked else "not-checked"
    if failing := _cases_in(cell, blocking, settings):
        status = "fail"
    elif _cases_in(cell, (result for result in failures if result.known), settings):
        status = "known"
    elif _cases_in(cell, failures, settings):
        status = "other"
    return replace(cell, failing=len(failing), status=status)


def cell_text(cell: AnswerCell) -> str:
    return _TEXTS.get(cell.status) or f"FAIL {cell.failing} of {cell.checked}"


def _cases_in(cell: AnswerCell, results: Iterable[Result], settings: Mapping[str, str]) -> set[str]:
    checks = COLUMNS.get(cell.column, ())
    return {r.case for r in results if r.check in checks and settings.get(r.case) == cell.setting}
