"""The steps that build an environment."""

from __future__ import annotations

import platform
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from textwrap import indent

from ..errors import InputError
from .folder import holds, locked, record
from .parser_packages import PARSER_PACKAGES
from .releases import BOTH_ON_CONDA_FORGE, TORCH, TORCHVISION, Release
from .selection import CPU_PACKAGES, SIFTED, for_cpu, name_of, provider, replaced, without
from .venv import CommandError, Venv

Report = Callable[[str], None]

_WHERE_TORCH_IS = (
    "PyTorch publishes its CPU wheels in an index of its own. Set PIP_EXTRA_INDEX_URL to the "
    "address that its installation guide gives for Linux, pip and CPU, or PIP_FIND_LINKS to a "
    "folder that holds the wheel. Then run this command again."
)


def create(release: Release, folder: Path, *, on_step: Report, on_output: Report) -> None:
    """Make `folder` hold the release. A complete environment is left as it is."""
    with locked(folder) as lock:
        venv = Venv(folder.absolute(), lock, on_output)
        if holds(folder, release):
            _add_what_is_new(venv, release, on_step)
        else:
            record(folder, release, complete=False)
            for number, (title, step) in enumerate(_STEPS, 1):
                on_step(f"[{number}/{len(_STEPS)}] {title.format(release=release)}")
                step(venv, release)
            record(folder, release, complete=True)
        _add_for_parsers(venv, release, on_step)


def _add_what_is_new(venv: Venv, release: Release, on_step: Report) -> None:
    lacking = {package for package in release.recipe.added_later if not venv.has(package)}
    if wanted := [each for each in venv.declared_by(release.engine) if name_of(each) in lacking]:
        on_step(f"Adding {', '.join(wanted)}, which this version of thinkcheck needs")
        with _explained(f"pip could not install what {release} needs"):
            venv.install(*wanted)
        _import_engine(venv, release)


def _add_for_parsers(venv: Venv, release: Release, on_step: Report) -> None:
    """The engine works without them, and a run skips the parsers that need one."""
    declared = venv.declared_by(release.engine)
    for package in PARSER_PACKAGES:
        for choice in package.choices(declared) if package.is_missing_from(venv) else ():
            try:
                venv.install("--no-deps", choice)
            except CommandError:
                on_step(f"pip could not install {choice}, which some parsers need")
            else:
                on_step(f"Added {choice}, which some parsers need")
                break


def _make_venv(venv: Venv, release: Release) -> None:
    with _explained("Python could not make a virtual environment"):
        venv.start_afresh()


def _install_torch(venv: Venv, release: Release) -> None:
    wheels = [TORCH, TORCHVISION] if release.recipe.imports_torchvision else [TORCH]
    with _explained(f"could not install {' and '.join(wheels)}", _WHERE_TORCH_IS):
        try:
            venv.install("--no-deps", *wheels)
        except CommandError:
            if TORCHVISION not in wheels or not shutil.which("micromamba"):
                raise
            venv.start_on_conda_forge(*BOTH_ON_CONDA_FORGE)


def _install_engine(venv: Venv, release: Release) -> None:
    advice = (
        f"Check that the release exists and has a wheel for Python {platform.python_version()} on "
        f"{platform.machine()} with {' '.join(platform.libc_ver())}. The environment gets the "
        "Python that runs thinkcheck."
    )
    with _explained(f"pip could not install {release}", advice):
        venv.install("--no-deps", str(release))


def _install_dependencies(venv: Venv, release: Release) -> None:
    ceilings = () if release.is_newer_than_tried else ("--constraint", CPU_PACKAGES.as_uri())
    # An engine pins tvm-ffi for its GPU kernels. Here only xgrammar uses it, and may want another.
    own = without(for_cpu(venv.declared_by(release.engine)), {"apache-tvm-ffi"})
    wanted = replaced([*own, *release.recipe.undeclared], release.replacements)
    with suppress(CommandError):
        venv.install("pip>=25.1")  # only for speed: it resolves twice as fast as Python 3.11's
    with _explained(f"pip could not install what {release} needs"):
        if sifted := [each for each in wanted if name_of(each) in SIFTED]:
            venv.install(*ceilings, "--no-deps", *sifted)
        for package in sifted:
            wanted += for_cpu(venv.declared_by(name_of(package)))
        wanted = without(replaced(wanted, release.replacements), SIFTED)
        venv.install(*ceilings, *wanted, *venv.declared_by("torch"))


def _import_engine(venv: Venv, release: Release) -> None:
    """An untried release may import more of what it declares. That is added as it turns up."""
    spare = venv.declared_by(release.engine)
    program = f"import sys; sys.tracebacklimit = 0; import {', '.join(release.recipe.modules)}"
    added: set[str] = set()
    advice = f"These releases are known to work: {', '.join(release.recipe.tried)}."
    with _explained(f"{release} does not import", advice):
        while True:
            try:
                return venv.python("-c", program)
            except CommandError as error:
                package = provider(str(error), without(spare, added))
                if package is None:
                    raise
            venv.install("--no-deps", package)
            added.add(name_of(package))
            spare += venv.declared_by(name_of(package))


@contextmanager
def _explained(what: str, advice: str = "") -> Iterator[None]:
    try:
        yield
    except CommandError as error:
        raise InputError(f"{what}:\n{indent(str(error), '  ')}\n{advice}".rstrip()) from error


_STEPS = (
    ("Making a virtual environment", _make_venv),
    ("Installing torch for a CPU", _install_torch),
    ("Installing {release}", _install_engine),
    ("Installing what it needs on a CPU", _install_dependencies),
    ("Checking that it imports", _import_engine),
)
