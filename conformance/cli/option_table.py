"""The options that the commands and the pytest plugin share. Add a new option here.

Every pytest run imports this file, so it imports nothing else of thinkcheck's.
"""

from dataclasses import dataclass
from typing import Literal

# `class` is a registered name, module:Class or file.py:Class. A `switch` takes no value.
Kind = Literal["text", "path", "class", "command", "switch"]


@dataclass(frozen=True)
class Option:
    """Under pytest, `--NAME` is the option `--thinkcheck-NAME` and the setting thinkcheck_NAME."""

    flag: str
    field: str  # receives the value; see option_values.py
    metavar: str | None
    description: str
    kind: Kind = "text"
    repeatable: bool = False
    used_by: tuple[str, ...] = ("run", "fuzz", "explain", "pytest")
    envvar: str | None = None

    @property
    def help(self) -> str:
        return f"{self.description} Repeatable." if self.repeatable else self.description

    @property
    def pytest_flag(self) -> str:
        return f"--thinkcheck-{self.flag.removeprefix('--')}"

    @property
    def pytest_setting(self) -> str:
        return self.pytest_flag.removeprefix("--").replace("-", "_")


_EVERYWHERE = ("run", "fuzz", "explain", "list", "pytest")
_WRITE_REPORTS = ("run", "audit", "probe", "report", "pytest")

# What to run. These fill in `Options`, which has their defaults.
RUN_OPTIONS = (
    Option(
        "--parser",
        "parsers",
        "PARSER",
        "A parser to check: a registered name, a family's name, module:Class or file.py:Class.",
        kind="class",
        repeatable=True,
    ),
    Option(
        "--parser-command",
        "parser_commands",
        "CMD",
        "A command that starts a parser to check, written in any language.",
        kind="command",
        repeatable=True,
    ),
    Option(
        "--family",
        "families",
        "NAME",
        "Only this family.",
        repeatable=True,
        used_by=("run", "fuzz", "list", "pytest"),
    ),
    Option(
        "--cases",
        "case_paths",
        "PATH",
        "Case files or folders to use instead of the bundled cases.",
        kind="path",
        repeatable=True,
        used_by=("run", "explain", "list"),
    ),
    Option(
        "--client",
        "clients",
        "NAME",
        "Only the requests that this client sends, on its own APIs. See `thinkcheck list clients`.",
        repeatable=True,
        used_by=("run", "list", "pytest"),
    ),
    Option(
        "-k",
        "keyword",
        "TEXT",
        "Only the cases whose full name contains this text.",
        used_by=("run",),
    ),
    Option(
        "--check",
        "checks",
        "NAME",
        "Only this check.",
        repeatable=True,
    ),
    Option(
        "--tokenizers",
        "tokenizers",
        "auto|real|embedded",
        "auto (the default) tries --models, then the hub, then an embedded stand-in.",
    ),
    Option(
        "--models",
        "models",
        "DIR",
        "A folder of real tokenizers, each in DIR/<family>.",
        kind="path",
        envvar="THINKCHECK_MODELS",
    ),
    Option(
        "--model",
        "named_models",
        "FAMILY=SOURCE",
        "One family's tokenizer: a folder or ORG/NAME[@REVISION].",
        repeatable=True,
    ),
    Option(
        "--chat-template",
        "chat_template",
        "FILE",
        "Use this template for the chosen family.",
        kind="path",
    ),
    Option(
        "--families",
        "family_paths",
        "DIR",
        "Add the family files in this folder.",
        kind="path",
        repeatable=True,
        used_by=_EVERYWHERE,
    ),
    Option(
        "--engine",
        "engine",
        "ENGINE",
        "Check a real engine's own parsers and gate: vllm, vllm-rust, sglang, llama.cpp or ollama.",
        used_by=_EVERYWHERE,
    ),
    Option(
        "--python",
        "python",
        "PATH",
        "The Python interpreter in which the engine is installed.",
        kind="path",
        used_by=_EVERYWHERE,
    ),
    Option(
        "--program",
        "program",
        "PATH",
        "The llama-server or ollama executable. Default: found on PATH.",
        kind="path",
        used_by=_EVERYWHERE,
    ),
    Option(
        "--api",
        "apis",
        "API",
        "A real engine's API: chat (the default), responses, messages, ollama, offline or all.",
        repeatable=True,
    ),
    Option(
        "--tool-parser",
        "tool_parser",
        "NAME|none",
        "The engine's tool parser. Default: the family's.",
    ),
    Option(
        "--backend",
        "backends",
        "BACKEND",
        "A grammar backend: a registered name, module:Class or file.py:Class. Default: llguidance.",
        kind="class",
        repeatable=True,
    ),
)

# What to do with the results. These fill in `ReportOptions`.
REPORT_OPTIONS = (
    Option(
        "--known-failures",
        "known_failures",
        "FILE",
        "Failures listed in this file do not fail the run.",
        kind="path",
        used_by=_WRITE_REPORTS,
    ),
    Option(
        "--update-known-failures",
        "update_known_failures",
        None,
        "Add new failures to the known-failures file and remove fixed ones. Its reasons are kept.",
        kind="switch",
        used_by=_WRITE_REPORTS,
    ),
    Option(
        "--json",
        "json",
        "FILE",
        "Write the results file.",
        kind="path",
        used_by=_WRITE_REPORTS,
    ),
    Option(
        "--junit",
        "junit",
        "FILE",
        "Write thinkcheck's report as JUnit XML.",
        kind="path",
        used_by=_WRITE_REPORTS,
    ),
    Option(
        "--markdown",
        "markdown",
        "FILE",
        "Write Markdown for a job summary or a comment.",
        kind="path",
        used_by=_WRITE_REPORTS,
    ),
    Option(
        "--html",
        "html",
        "FILE",
        "Write a self-contained web page.",
        kind="path",
        used_by=_WRITE_REPORTS,
    ),
    Option(
        "--verbose",
        "verbose",
        None,
        "Also print the matrix of checks, the reasons for skips, and all that was left out.",
        kind="switch",
        used_by=("run", "probe", "report"),  # pytest has its own -v
    ),
)


def options_of(user: str, table: tuple[Option, ...]) -> list[Option]:
    """The options in `table` that a command, or `pytest`, takes."""
    return [option for option in table if user in option.used_by]


def find_option(flag: str) -> Option:
    return next(option for option in RUN_OPTIONS + REPORT_OPTIONS if option.flag == flag)
