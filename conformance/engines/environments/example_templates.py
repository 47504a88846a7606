"""The chat templates in an engine's source package, which its image holds and its wheel lacks."""

from __future__ import annotations

import shutil
import ssl
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from ...core.errors import InputError
from ...core.scratch import ScratchFolder
from .cache import cache_folder
from .pip_settings import PipSettings
from .releases import Release

EXAMPLES = "examples"
_PYPI = "https://pypi.org/simple"


def example_templates(release: Release) -> dict[str, Path]:
    """Each template by its path in the package, such as `examples/NAME.jinja`.

    The package is downloaded once, and only its templates are kept. None of its code is run.
    """
    folder = _cache() / f"{release.engine}-{release.version}"
    if not folder.is_dir():
        with ScratchFolder() as scratch:
            _keep_templates(_unpack_source(release, scratch), folder)
    return {str(path.relative_to(folder)): path for path in sorted(folder.rglob("*.jinja"))}


def is_an_example(template: str) -> bool:
    """Whether the path is one that `example_templates` gave."""
    return Path(template).is_relative_to(_cache())


def _cache() -> Path:
    return cache_folder() / "templates"


def _unpack_source(release: Release, scratch: Path) -> Path:
    from unearth import PackageFinder
    from unearth.fetchers import PyPIClient

    settings = PipSettings.read()
    values = settings.values
    indexes = [values.get("index-url", _PYPI), *values.get("extra-index-url", "").split()]
    try:
        with PyPIClient(
            trusted_hosts=values.get("trusted-host", "").split(),
            verify=ssl.create_default_context(cafile=values["cert"]) if "cert" in values else True,
            proxy=values.get("proxy"),
        ) as session:
            finder = PackageFinder(
                cast("Any", session),  # unearth's own client does not fit its own protocol
                index_urls=[] if settings.is_on("no-index") else indexes,
                find_links=values.get("find-links", "").split(),
                ignore_compatibility=True,
                no_binary=[release.engine],
            )
            if found := finder.find_best_match(str(release)).best:
                print(f"Fetching the chat templates of {release}", file=sys.stderr)
                return finder.download_and_unpack(found.link, scratch / "source", scratch)
    except Exception as error:  # its message may quote an index's address, with the password
        raise InputError(
            f"the source package of {release} cannot be fetched ({type(error).__name__})"
        ) from None
    raise InputError(f"pip's indexes give no source package of {release}")


def _keep_templates(source: Path, folder: Path) -> None:
    """The folder appears whole or not at all."""
    partial = folder.with_name(f".{folder.name}.{source.parent.name}")
    try:
        partial.mkdir(parents=True)
        for template in source.glob(f"{EXAMPLES}/**/*.jinja"):
            copy = partial / template.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(template, copy)
        with suppress(OSError):  # another audit may have made it meanwhile
            partial.rename(folder)
    except OSError as error:
        raise InputError(f"{folder}: cannot write there: {error.strerror}") from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)
