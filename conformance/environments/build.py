"""The steps that build an environment."""

from __future__ import annotations

import platform
import re
from collections.abc import Callable
from pathlib import Path

from ..errors import InputError
from .folder import holds, locked, record
from .releases import TORCH, Release
from .selection import CPU_PACKAGES, SIFTED, applicable, for_cpu, name_of, replaced
from .venv import CommandError, Venv

Report = Callable[[str], None]


def create(release: Release, folder: Path, *, on_step: Report, on_output: Report) -> None:
    """Make `folder` hold the release. A complete environment is left as it is."""
    with locked(folder) as lock:
        if holds(folder, release):
            return
        record(folder, release, complete=False)
        venv = Venv(folder.absolute(), lock, on_output)
        for number, (title, step) in enumerate(_STEPS, 1):
            on_step(f"[{number}/{len(_STEPS)}] {title.format(release=release)}")
            step(venv, release)
        record(folder, release, complete=True)


def _make_venv(venv: Venv, release: Release) -> None:
    try:
        venv.start_afresh()
    except CommandError as error:
        raise _failure("Python could not make a virtual environment", error) from error


def _install_torch(venv: Venv, release: Release) -> None:
    try:
        venv.install("--no-deps", TORCH)
    except CommandError as error:
        raise _failure(
            f"pip could not install {TORCH}",
            error,
            "PyTorch publishes its CPU wheels in an index of its own. Set PIP_EXTRA_INDEX_URL to "
            "the address that its installation guide gives for Linux, pip and CPU, or "
            "PIP_FIND_LINKS to a folder that holds the wheel. Then run this command again.",
        ) from error


def _install_engine(venv: Venv, release: Release) -> None:
    try:
        venv.install("--no-deps", str(release))
    except CommandError as error:
        raise _failure(
            f"pip could not install {release}",
            error,
            f"Check that the release exists and has a wheel for Python {platform.python_version()} "
            f"on {platform.machine()} with {' '.join(platform.libc_ver())}. The environment gets "
            "the Python that runs thinkcheck.",
        ) from error


def _install_dependencies(venv: Venv, release: Release) -> None:
    ceilings = () if release.is_newer_than_tried else ("--constraint", CPU_PACKAGES.as_uri())
    wanted = for_cpu(applicable(venv.declared_by(release.engine)))
    try:
        if sifted := [each for each in wanted if name_of(each) in SIFTED]:
            venv.install(*ceilings, "--no-deps", *sifted)
        for package in sifted:
            wanted += for_cpu(applicable(venv.declared_by(name_of(package))))
        wanted = [each for each in wanted if name_of(each) not in SIFTED]
        wanted = replaced([*wanted, *release.recipe.undeclared], release.replacements)
        venv.install(*ceilings, TORCH, *wanted)
    except CommandError as error:
        raise _failure(f"pip could not install what {release} needs", error) from error


def _import_engine(venv: Venv, release: Release) -> None:
    """An untried release may import more of what it declares. That is added as it turns up."""
    spare = {name_of(each): each for each in applicable(venv.declared_by(release.engine))}
    while True:
        try:
            venv.python("-c", f"import {', '.join(release.recipe.modules)}")
            return
        except CommandError as error:
            missing = re.search(r"No module named '(\w+)'$", str(error))
            requirement = missing and spare.pop(missing[1].lower().replace("_", "-"), None)
            if not requirement:
                tried = ", ".join(release.recipe.tried)
                raise _failure(
                    f"{release} does not import", error, f"These releases are known to: {tried}."
                ) from error
        try:
            venv.install(TORCH, requirement)
        except CommandError as error:
            raise _failure(f"pip could not install {requirement}", error) from error


def _failure(what: str, error: CommandError, advice: str = "") -> InputError:
    output = "\n".join(f"  {line}" for line in str(error).splitlines())
    return InputError(f"{what}:\n{output}\n{advice}".rstrip())


_STEPS = (
    ("Making a virtual environment", _make_venv),
    (f"Installing {TORCH}", _install_torch),
    ("Installing {release}", _install_engine),
    ("Installing what it needs on a CPU", _install_dependencies),
    ("Checking that it imports", _import_engine),
)
