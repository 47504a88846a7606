"""The commands that start an engine's server, and the deployment that each makes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from packaging.version import InvalidVersion, Version

from .context import Context
from .deployment import LLAMA_CPP, Deployment
from .images import Image
from .settings import settled
from .unknowns import is_known, spelt

# An engine's first form is its usual one. A form with `-m` follows an interpreter.
FORMS = {
    ("vllm", "serve"): "vllm",
    ("-m", "vllm.entrypoints.openai.api_server"): "vllm",
    ("-m", "vllm.entrypoints.cli.main", "serve"): "vllm",
    ("sglang", "serve"): "sglang",
    ("-m", "sglang.launch_server"): "sglang",
    ("llama-server",): LLAMA_CPP,
}
# One word is easily no command, as in `cmake --target llama-server` or `systemctl start …`.
_NAMES_A_GGUF = re.compile(
    r"-(m|mu|hfr?|dr)|--(model|hf.repo|docker.repo).*|--.*-default|LLAMA_ARG_(MODEL|HF_REPO).*"
)
_REQUIREMENT = re.compile(rf"({'|'.join(set(FORMS.values()))})(?:\[.*\])?(?:(==|@|[<>~]=?)(.*))?")


def launch_at(words: Sequence[str], index: int, context: Context) -> Deployment | None:
    """The deployment, if an engine's command starts at `index`."""
    first = PurePosixPath(words[index]).name.partition("@")[0]  # `uvx vllm@0.19.0 serve`
    for form, engine in FORMS.items():
        end = index + len(form)
        if (first, *words[index + 1 : end]) != form or (first == "-m" and not index):
            continue
        if engine == LLAMA_CPP and not _serves_a_gguf(words[end:], context):
            continue
        before = [word for word in words[: index + 1] if not word.startswith("-")] or ["python"]
        pythons = [word for word in before if re.search(r"python[\d.]*$", word)]
        program = (pythons or before)[-1] if first == "-m" else words[index].partition("@")[0]
        if "/" not in program and (environment := context.variables.get("VIRTUAL_ENV")):
            program = f"{environment}/bin/{program}"
        pinned = {name: version for name, version in requirements(before).items() if version}
        image = Image(context.container.image if context.container else "")
        draft = Deployment(
            name=spelt(context.name) or engine,
            place=context.place,
            engine=engine,
            program=spelt(program),
            arguments=tuple(words[end:]),
            variables={
                name: value if is_known(value) else context.given.get(name, value)
                for name, value in context.variables.items()
            },
            version={**context.installed, **pinned}.get(engine, image.version(engine)),
            container=context.container,
            directory=context.directory,
            notes=context.notes,
        )
        return settled(draft)
    return None


def _serves_a_gguf(arguments: Sequence[str], context: Context) -> bool:
    return any(
        not is_known(word) or _NAMES_A_GGUF.fullmatch(word)
        for word in (*arguments, *context.variables)
    )


def usual_form(engine: str) -> tuple[str, ...]:
    return next(form for form, name in FORMS.items() if name == engine)


def requirements(words: Sequence[str]) -> dict[str, Version | None]:
    """The engines that words such as `vllm==0.19.0` ask for, and each one's release if pinned."""
    found: dict[str, Version | None] = {}
    for match in filter(None, map(_REQUIREMENT.fullmatch, words)):
        try:
            found[match[1]] = Version(match[3]) if match[2] in ("==", "@") else found.get(match[1])
        except InvalidVersion:
            found[match[1]] = None
    return found
