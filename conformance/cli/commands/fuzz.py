"""`thinkcheck fuzz`."""

from __future__ import annotations

import random
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...core.files import require_writable, shown
from ...suite.options import Options
from ..planning import start_plan
from ..typer_options import with_run_options

if TYPE_CHECKING:
    from ...casegen.fuzz.campaign import Campaign

# When stderr is not a terminal, progress is printed as a few lines instead of a bar.
_PROGRESS_LINES = 10
_MIN_EXAMPLES_PER_LINE = 20


@with_run_options("fuzz")
def command(
    options: Options,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The random seed. Default: a new one each run.")
    ] = None,
    examples: Annotated[
        int, typer.Option(metavar="N", min=1, help="Examples for each parser and family.")
    ] = 1000,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the case files.")] = Path(
        "fuzzed"
    ),
) -> None:
    """Try random model outputs, and save each failure as a test case.

    Exits 0 if the checks pass, 1 if a fault was found, and 2 if there is no verdict.
    """
    _require_writable_folder(out)
    from ...casegen.fuzz.campaign import Campaign
    from ...casegen.fuzz.report import exit_status, print_campaign
    from ...casegen.fuzz.search import scratch_home
    from ...reports.terminal import Terminal

    with closing(start_plan(options)) as plan, scratch_home():
        seed = random.randrange(1_000_000) if seed is None else seed
        with Terminal(stderr=True).waiting("Preparing the families"):
            campaign = Campaign(plan, out, seed, examples)
        try:
            _run(campaign)
        except KeyboardInterrupt:
            campaign.unfinished.append("it was interrupted.")
        print_campaign(campaign)
    raise typer.Exit(exit_status(campaign))


def _require_writable_folder(out: Path) -> None:
    """Check that `out` can be written, without leaving an empty folder behind."""
    existed = out.exists()
    require_writable(out / "case.yaml")
    if not existed:
        with suppress(OSError):
            out.rmdir()


def _run(campaign: Campaign) -> None:
    from ...reports.terminal import Terminal

    stderr, total = Terminal(stderr=True), campaign.count * len(campaign.targets)
    examples_per_line = max(total // _PROGRESS_LINES, _MIN_EXAMPLES_PER_LINE)
    last_logged = 0
    with stderr.progress(total, "Fuzzing") as update_progress:

        def on_example() -> None:
            nonlocal last_logged
            tally = campaign.tallies[-1]
            done = campaign.count * (len(campaign.tallies) - 1) + tally.examples
            target = f"{tally.parser} on {tally.family}"
            update_progress(done, target)
            if not stderr.is_interactive and done >= last_logged + examples_per_line:
                last_logged = done
                stderr.line(f"thinkcheck: {done:,} of {total:,} examples; at {target}")

        with closing(campaign.run(on_example)) as found:
            for kept in found:
                stderr.line(f"thinkcheck: wrote {shown(kept.path)}")
