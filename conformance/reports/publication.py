"""Publishing a finished run: apply the known failures, then write the reports."""

from pathlib import Path

from ..core.errors import InputError
from ..core.files import require_writable
from ..core.results import Run
from ..findings.grouping import with_findings
from ..findings.known_failures import KnownFailures
from .audit_answer import with_answers
from .outputs import Outputs


class Publication:
    """Create this before the run, so that a bad path or known-failures file is refused at once."""

    def __init__(self, outputs: Outputs, known_failures: Path | None, update: bool) -> None:
        self.outputs, self._update = outputs, update
        self.known: KnownFailures | None = None
        if known_failures:
            outputs.require_apart_from(known_failures)
            self.known = KnownFailures.load(known_failures, missing_ok=update)
            if update:
                require_writable(known_failures)
        elif update:
            raise InputError("to update the known failures, name their file too")
        outputs.require_writable()

    def write(self, run: Run) -> Run:
        """Returns the run as the reports show it."""
        run = with_findings(run)
        if self.known:
            known = self.known.update(run) if self._update else self.known
            run = with_findings(known.apply(run))
        run = with_answers(run)
        self.outputs.write(run)
        return run
