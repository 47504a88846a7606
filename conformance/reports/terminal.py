"""Printing to a terminal or a pipe. Screens and progress bars use this, and never rich itself.

All text is printed literally: markup is not interpreted, and control characters are escaped.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TypeVar

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..core.text import one_line, printable

T = TypeVar("T")
# A piece of text, alone or with a rich style: "qwen3" or ("FAIL", "bold red").
Span = str | tuple[str, str]
# Called with the number of finished steps and a title for the current step.
UpdateProgress = Callable[[int, str], None]

OUTCOME_STYLES = {
    "fail": "bold red",
    "error": "bold red",
    "warn": "yellow",
    "known": "cyan",
    "pass": "green",
    "skip": "dim",
}
_MIN_WRAP_WIDTH = 10
_SECONDS_BETWEEN_REDRAWS = 0.2

# A fork waits for a redraw to end. Otherwise the child could inherit a lock that nobody releases.
_REDRAW = threading.Lock()
os.register_at_fork(
    before=_REDRAW.acquire, after_in_parent=_REDRAW.release, after_in_child=_REDRAW.release
)


def outcome_label(outcome: str) -> Span:
    """Such as `FAIL  `. All labels have the same width."""
    return f"{outcome.upper():<5} ", OUTCOME_STYLES[outcome]


class Terminal:
    """Results go to stdout. Progress goes to stderr, so that stdout can be piped."""

    def __init__(self, *, stderr: bool = False) -> None:
        self._console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)

    @property
    def width(self) -> int:
        return self._console.width

    @property
    def is_interactive(self) -> bool:
        """False for a pipe, a file or a CI log."""
        return self._console.is_terminal

    def line(self, *spans: Span, style: str = "") -> None:
        """Print exactly one line, never wrapped, so that a command in it can be copied."""
        self._console.print(_text(spans, style), soft_wrap=True)

    def blank_line(self) -> None:
        self._console.print()

    def heading(self, title: str) -> None:
        self.blank_line()
        self.line(title, style="bold")

    def rule(self, title: str) -> None:
        self._console.rule(_text([title], "bold"), align="left")

    def paragraph(self, *spans: Span, label: Span = "", style: str = "") -> None:
        """Wrap text to the right of `label`. In a pipe it stays on one line, for grep."""
        if not self.is_interactive:
            self._console.print(_text([label]) + _text(spans, style), soft_wrap=True)
            return
        margin = _text([label])
        width = max(self.width - margin.cell_len, _MIN_WRAP_WIDTH)
        for part in _text(spans, style).wrap(self._console, width):
            part.rstrip()
            self._console.print(margin + part, soft_wrap=True)
            margin = Text(" " * margin.cell_len)

    def note(self, text: str) -> None:
        """A paragraph of lesser importance."""
        self.paragraph(text, style="dim")

    def table(
        self,
        rows: Iterable[Sequence[Span]],
        headings: Sequence[str] = (),
        *,
        right_aligned: Collection[str] = (),
        indent: int = 2,
    ) -> None:
        """A table without borders. `right_aligned` names columns by their headings."""
        rows = list(rows)
        table = Table(box=None, show_header=bool(headings), header_style="dim", pad_edge=False)
        for heading in headings or [""] * max(map(len, rows), default=0):
            if heading in right_aligned:
                table.add_column(_text([heading]), overflow="fold", justify="right")
            else:
                table.add_column(_text([heading]), overflow="fold")
        for row in rows:
            table.add_row(*(_text([cell]) for cell in row))
        self._print_table(table, indent)

    def side_by_side(self, columns: Mapping[str, Sequence[Span]]) -> None:
        """Texts in columns of equal width, by heading. Their line breaks are kept."""
        table = Table(box=box.MINIMAL, show_edge=False, expand=True, pad_edge=False)
        for heading in columns:
            table.add_column(_text([heading]), overflow="fold", ratio=1)
        table.add_row(*(_text(spans, escape=printable) for spans in columns.values()))
        self._print_table(table, indent=2)

    @contextmanager
    def progress(self, total: int | None, title: str = "") -> Iterator[UpdateProgress]:
        """A progress bar that disappears when the block ends. A pipe gets no bar.

        Its clock keeps going while a step takes long. With no `total`, the bar only pulses.
        """
        if not self.is_interactive:
            yield lambda done, title: None
            return
        from rich import progress

        self._console.file = self._console.file  # keep it, even if the block redirects stderr
        bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            *([] if total is None else [progress.MofNCompleteColumn()]),
            progress.TimeElapsedColumn(),
            console=self._console,
            transient=True,
            auto_refresh=False,  # rich's own thread could hold a lock while the runner forks
        )
        task = bar.add_task(one_line(title), total=total)
        with bar, _redrawing(bar.refresh):
            yield lambda done, title: bar.update(task, completed=done, description=one_line(title))

    def waiting(self, title: str) -> AbstractContextManager[object]:
        """A progress bar for work whose length is not known."""
        return self.progress(None, title)

    def track(self, steps: Iterable[T], total: int, title: str) -> Iterator[T]:
        """Yield `steps` while showing a progress bar. A pipe gets only the title."""
        if not self.is_interactive:
            self.line(title)
        with self.progress(total, title) as update:
            for done, step in enumerate(steps, start=1):
                update(done, title)
                yield step

    def _print_table(self, table: Table, indent: int) -> None:
        """Print it line by line, to remove the spaces with which rich pads each row."""
        indented = Padding(table, (0, 0, 0, indent), expand=False)
        for segments in self._console.render_lines(indented, pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            self._console.print(line, soft_wrap=True)


@contextmanager
def _redrawing(redraw: Callable[[], None]) -> Iterator[None]:
    """Call `redraw` from a thread, again and again, until the block ends."""
    ended = threading.Event()

    def repeat() -> None:
        with suppress(OSError):  # the terminal was closed
            while not ended.wait(_SECONDS_BETWEEN_REDRAWS):
                with _REDRAW:
                    redraw()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def _text(spans: Iterable[Span], style: str = "", escape: Callable[[str], str] = one_line) -> Text:
    """`style` is for the spans that have no style of their own."""
    text = Text()
    for span in spans:
        content, span_style = (span, style) if isinstance(span, str) else span
        text.append(escape(content), span_style)
    return text
