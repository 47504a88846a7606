"""One self-contained web page. Its template, styles and scripts are in page/."""

from base64 import b64encode
from collections import Counter
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from ..core.engine_id import BUILTIN
from ..core.results import Run
from ..core.text import counted, one_line, printable
from ..findings.grouping import with_findings
from .audit_answer import AuditAnswer, audit_answers
from .audit_table import COLUMNS, FOOTNOTE, cell_text
from .coverage import coverage
from .fix_status import FixStatuses
from .matrix import Cells, tables, worst
from .page_data import identity, page_data
from .page_terms import PROBE_RULES, TERMS
from .wording import OUTCOMES, format_counts, not_confirmed_here, outcome, problems, verdict

if TYPE_CHECKING:
    from jinja2 import Template

_MARKS = {"fail": "✕", "error": "!", "warn": "△", "known": "◆", "pass": "✓", "skip": "–"}
_STYLES = ("base", "tables", "finding", "strip", "audit")
# They are joined into one module, so they share their top-level names. Only `main` runs on load.
_SCRIPTS = (
    *("dom", "data", "terms", "tables", "address", "filters", "release_status", "fix"),
    *("strip", "prompt", "trace", "failure", "finding", "findings", "matrix", "main"),
)


def to_html(run: Run) -> str:
    from ..checks import CHECKS

    run = with_findings(run)
    answers, fixes = audit_answers(run), FixStatuses(run)
    return _template().render(
        run=run,
        verdict=_whole_answer(answers[0]) if len(answers) == 1 else verdict(run),
        answers=answers,
        fixes=fixes,
        problems=problems(run),
        counts=Counter(map(outcome, run.results)),
        coverage=coverage(run, CHECKS),
        tables=tables(run.results),
        data=page_data(run, fixes) | _shared_labels(),
        style="\n".join(_asset(f"styles/{name}.css") for name in _STYLES),
        script="\n".join(_asset(f"scripts/{name}.js") for name in _SCRIPTS),
    )


def _whole_answer(answer: AuditAnswer) -> str:
    return one_line(f"{answer.heading}: {' '.join(answer.record.answer)}")


def _shared_labels() -> dict[str, Any]:
    """The labels and names that both the templates and the scripts use."""
    from ..checks import CHECKS

    rules = {name: check.rule for name, check in CHECKS.items()} | PROBE_RULES
    return {
        "marks": _MARKS,
        "outcomes": OUTCOMES,
        "rules": rules,
        "terms": TERMS,
        "builtin": BUILTIN.name,
    }


@cache
def _template() -> "Template":
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    environment = Environment(
        loader=FunctionLoader(_asset),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "digest": _digest,
        "counted": counted,
        "one_line": one_line,
        "printable": printable,
        "format_counts": format_counts,
        "worst": worst,
        "cell_text": cell_text,
        "identity": identity,
        "not_confirmed_here": not_confirmed_here,
    }
    environment.globals |= _shared_labels() | {
        "is_clean": _is_clean,
        "audit_columns": COLUMNS,
        "audit_footnote": FOOTNOTE,
    }
    return environment.get_template("page.html.jinja")


def _asset(name: str) -> str:
    return (files(__package__) / "page" / name).read_text("utf-8")


def _digest(source: str) -> str:
    return b64encode(sha256(source.encode()).digest()).decode()


def _is_clean(cells: Cells) -> bool:
    return all(worst(counts) in ("pass", "skip") for counts in cells.values())
