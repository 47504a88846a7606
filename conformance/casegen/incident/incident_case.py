"""Building a case file from the files of an incident."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml
from pydantic import ValidationError

from ...apis.codec import Codec
from ...apis.codecs import detect_codec
from ...apis.logs.secrets import REDACTED, redacted
from ...checks.judging.scripts import answer_fits_schema
from ...checks.judging.tokenized_case import TokenizedCase
from ...core.errors import InputError
from ...core.exchange import Json, Request
from ...core.text import one_line
from ...engines.grammars.llguidance import LlguidanceBackend
from ...formats.case_prompt import render_prompt
from ...formats.case_renderer import CaseRenderer
from ...formats.model import Model
from ...formats.parsing.output import output_in, refuse_stripped
from ...formats.parsing.review_note import ReviewNote
from ...formats.parsing.server_replies import refuse_server_reply
from ...formats.states import read_prompt
from ...formats.tokenize_case import with_setting
from ...suite.case_file import CaseEntry, Situation
from ...suite.case_writer import dump_cases
from ...suite.cases import Expanded, setting_of
from ...suite.error_messages import explain_value
from ...suite.yaml_file import MAX_BYTES, enforce_limits
from .expectations import expected_of
from .files import read_text
from .request_log import read_request
from .situation import situation_of

PRIVACY = "This case holds the request's and the model's text. Read it before you share it."
_WHY = "Generated from an incident. The expectations follow from the family's format."


@dataclass(frozen=True)
class IncidentCase:
    family: str
    case: Json
    review_notes: list[ReviewNote]
    api: str

    @property
    def notes(self) -> list[str]:
        lines = [*map(str, self.review_notes), PRIVACY]
        if self.api != "chat":
            lines.insert(0, f"The request did not use the chat API: run with --api {self.api}.")
        return [one_line(line) for line in dict.fromkeys(lines)]

    def as_yaml(self) -> str:
        head = "Written by `thinkcheck case`. Review it, then remove `generated`."
        return dump_cases(self.family, [self.case], [head, *self.notes], needs_review=True)


class IncidentReader:
    def __init__(self, model: Model) -> None:
        self._model, self._family, self._renderer = model, model.family, CaseRenderer(model)

    def read(self, request: Path, output: Path) -> IncidentCase:
        """Read the two files. Raises InputError if the case would exceed a case file's limits."""
        logged, saved = read_request(request), read_text(output)
        if not saved:
            stop = self._family.stop[0]
            raise InputError(
                f"{output}: the file is empty. If the model wrote nothing, put {stop} in it"
            )
        body, saved_safely = redacted([logged.body, saved], logged.secrets)
        incident = self.build(body, saved_safely, (str(request), str(output)), logged.codec)
        if (body, saved_safely) != (logged.body, saved) and REDACTED in json.dumps(incident.case):
            why = f"text that looks like a credential was replaced by {REDACTED}."
            incident.review_notes.append(ReviewNote(("messages", "output"), why))
        with _errors_in(str(request)):
            source = incident.as_yaml().encode()
            enforce_limits(source)
            if len(source) > MAX_BYTES:
                raise InputError(f"its case would be past the limit of {MAX_BYTES:,} bytes")
        return incident

    def build(
        self,
        body: Json,
        saved: str,
        names: tuple[str, str] = ("body", "output"),
        codec: Codec | None = None,
    ) -> IncidentCase:
        """`saved` is the output file's text. `names` label the body and the output in errors.

        Without a `codec`, the body's fields decide its API.
        """
        family, model = self._family, self._model
        with _errors_in(names[0]), _malformed_body_errors():
            logged = (codec or detect_codec(body)).parse_request(body)
            found = situation_of(logged, self._renderer.history_format)
            situation = Situation.model_validate({"id": "incident"} | found.keys)
        setting = setting_of(found.keys.get("enable_thinking", "absent"))
        request = with_setting(Request(situation.fields), family.switch, setting)
        with _errors_in(names[0]):
            prompt = render_prompt(request, model.template, model.tokenizer).text
        parsed_prompt = read_prompt(prompt, family, request, setting)
        with _errors_in(names[1]):
            refuse_server_reply(saved, family)
            output = output_in(saved, prompt, family)
            if parsed_prompt.state == "undecided":
                refuse_stripped(output.text, family)
        with _errors_in(names[0]), _malformed_body_errors():
            expected = expected_of(request, parsed_prompt, output, self._renderer)
        review_notes = [*found.review_notes, *output.review_notes, *expected.review_notes]
        case = found.keys | {"output": output.text}
        case |= {"stop_token": output.stop} if output.stop not in (None, family.stop[0]) else {}
        case |= {"finish": "length"} if expected.finish == "length" else {}
        case |= {"expect": expected.expect}
        level = {"level": "advisory"} if any(note.advisory for note in review_notes) else {}
        case = {"id": _id_of(case), "why": _WHY} | level | case
        with _errors_in(names[1]):
            entry = CaseEntry.model_validate(case)
        if "schema" in case and (
            why := _schema_problem(Expanded(family, entry.id, entry, setting), model)
        ):
            del case["schema"]
            review_notes.append(ReviewNote(("schema",), f"left out, since {why}"))
        return IncidentCase(family.name, case, review_notes, logged.api)


def _id_of(case: Json) -> str:
    """A hash of the case, so that the cases of several incidents can share a folder."""
    return f"incident-{hashlib.sha256(json.dumps(case).encode()).hexdigest()[:8]}"


def _schema_problem(case: Expanded[CaseEntry], model: Model) -> str | None:
    """Why the schema must be left out, if so. `run` refuses an answer that breaks its schema."""
    try:
        backend = LlguidanceBackend(model.tokenizer, stop_ids=model.stop_ids)
        fits = answer_fits_schema(TokenizedCase.of(case, model), backend)
    except ValueError as error:
        return f"llguidance cannot compile it: {str(error).splitlines()[0]}"
    if not fits:
        return "the answer breaks it. `gate` still tries an answer that no schema allows."
    return None


@contextmanager
def _errors_in(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except ValidationError as error:
        raise InputError(f"{name}: {explain_value(error, CaseEntry)[1]}") from None
    except yaml.MarkedYAMLError as error:
        raise InputError(f"{name}: its case would be {error.problem}") from None


@contextmanager
def _malformed_body_errors() -> Iterator[None]:
    """Report a malformed body as an InputError, since its fields are read without type checks."""
    try:
        yield
    except ValidationError:
        raise
    except KeyError as error:
        raise InputError(f"a message, an item or a tool lacks the key {error}") from None
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise InputError(f"a field is not of the type that its API has: {error}") from None
