"""A result's model and API by the names that an operator uses, which its key does not hold."""

from __future__ import annotations

from functools import cache

from ..core.results import Result, Run
from ..suite.family import Family, load_families


def api_of(run: Run, result: Result) -> str | None:
    """A case with a raw prompt is planned under `chat`, and sent to the completions API."""
    if result.api != "chat":
        return result.api
    if result.route:
        return "completions" if result.route == "/v1/completions" else "chat"
    facts = run.cases.get(f"{result.family}/{result.case}")
    return "completions" if facts and "raw-prompt" in facts.traits else "chat"


def models_of(run: Run, family: str) -> list[str]:
    """The models that were audited as this family, or else the one that stands for it."""
    if audited := [audit.model for audit in run.audits if audit.family == family]:
        return list(dict.fromkeys(audited))
    source = run.families.get(family)
    if source and source.tokenizer == "hub":
        return [source.source.partition("@")[0]]
    bundled = bundled_families().get(family)
    return [bundled.repository.partition("@")[0]] if bundled and bundled.repository else []


def model_of(run: Run, result: Result) -> str | None:
    """None where the results do not say which of several models it was."""
    served = (result.served or "").split()
    audited = [audit.model for audit in run.audits if audit.model in served]
    models = audited[:1] or models_of(run, result.family)
    return models[0] if len(models) == 1 else None


@cache
def bundled_families() -> dict[str, Family]:
    return load_families()
