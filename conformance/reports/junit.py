"""JUnit XML: a suite for each engine and parser, a test for each result."""

from collections import Counter
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..core.results import Result, Run
from ..core.text import one_line
from .affected_text import condition_text
from .audit_answer import audit_answers
from .details import details
from .wording import effect, notes, outcome, place, problems

_TAGS = {"fail": "failure", "error": "error", "known": "skipped", "skip": "skipped"}


def to_junit(run: Run) -> str:
    root = Element("testsuites", name="thinkcheck")
    blocking = {result.key for result in run.blocking}
    results = sorted(run.results, key=lambda result: result.key)
    for (engine, parser), suite_results in groupby(results, lambda result: result.key[:2]):
        name = one_line(f"{parser} ({engine})")
        SubElement(root, "testsuite", name=name).extend(
            [_test(name, result, blocks=result.key in blocking) for result in suite_results]
        )
    if len(root):
        answers = (f"{a.heading}: {' '.join(a.record.answer)}" for a in audit_answers(run))
        SubElement(root[0], "system-out").text = "\n".join([*map(one_line, answers), *notes(run)])
    if problems(run):
        suite = SubElement(root, "testsuite", name="thinkcheck")
        for sentence in problems(run):
            test = SubElement(suite, "testcase", classname="thinkcheck", name=sentence)
            SubElement(test, "failure", message=sentence)
    for element in (root, *root):
        tags = Counter(child.tag for child in element.iter())
        element.set("tests", str(tags["testcase"]))
        element.set("failures", str(tags["failure"]))
        element.set("errors", str(tags["error"]))
        element.set("skipped", str(tags["skipped"]))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _test(suite: str, result: Result, *, blocks: bool) -> Element:
    test = Element("testcase", classname=suite, name=place(result))
    if result.file:
        test.set("file", one_line(result.file))
        test.set("line", str(result.line or 1))
    if result.failed and not (blocks or result.known):
        SubElement(test, "skipped", message=one_line(_for_others(result))).text = details(result)
    elif tag := _TAGS.get(outcome(result)):
        child = SubElement(test, tag, message=one_line(_message(result)))
        child.text = details(result) if result.failed else None
    elif result.status == "warn":
        SubElement(test, "system-out").text = f"advisory: {effect(result)}\n{details(result)}"
    return test


def _for_others(result: Result) -> str:
    """A failure that does not fail its audit."""
    when = (
        f"if you send {condition_text([result])}" if result.affects == "some" else "in rare cases"
    )
    return f"fails only {when}: {effect(result)}"


def _message(result: Result) -> str:
    if result.known:
        return f"known failure: {result.known_reason or effect(result)}"
    return result.message or (effect(result) if result.failed else "")
