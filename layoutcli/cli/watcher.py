"""Follows a run on standard error: progress, each fault as it happens, and a summary."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

import typer

from layoutcli.cli.shared import Shared
from layoutcli.cli.terminal import STDOUT, say
from layoutcli.errors import InputError, own_faults
from layoutcli.inputs.finding import Input
from layoutcli.inputs.identity import CHANGED, REMOVED
from layoutcli.results.steps import Step
from layoutcli.results.types import UNREADABLE, Document, Notice

if TYPE_CHECKING:
    from rich.progress import Progress


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


class Watcher:
    """Leaving the `with` block exits 1 if anything failed."""

    def __init__(
        self,
        shared: Shared,
        inputs: int,
        other_files: int = 0,
        streams: bool = False,
        summarises: bool = False,
    ) -> None:
        self._shared, self._inputs, self._other_files = shared, inputs, other_files
        self._pages = self._done = self._skipped = self._failed = 0
        self._without_text = 0  # pages
        self._has_failed = self._has_unread = False  # the latest document; any page
        self._latest: Step | None = None
        self._causes: Counter[str] = Counter()
        self._said: set[str] = set()
        self._summarises = summarises
        self._bar: Progress | None = None
        # Results that scroll by on the same terminal would tear the bar.
        self._wants_bar = shared.shows_progress and not (streams and STDOUT.isatty())

    def __enter__(self) -> Self:
        if self._wants_bar:
            from rich import progress
            from rich.console import Console

            columns = (progress.BarColumn(), progress.TaskProgressColumn(), "{task.description}",
                       progress.TimeRemainingColumn(), "left")  # fmt: skip
            console = Console(file=sys.stderr, soft_wrap=True)
            self._bar = progress.Progress(
                *columns, console=console, transient=True, redirect_stdout=False
            )
            self._bar.add_task("", total=self._inputs)
            self._bar.start()
        return self

    def stop_bar(self) -> None:
        """Call it before printing findings to the same terminal."""
        if self._bar:
            self._bar.stop()

    def __exit__(self, kind: object, *_: object) -> None:
        self.stop_bar()
        if kind is None:
            if self._summarises or self._other_files or (self._inputs > 1 and self._wants_bar):
                self._shared.remark(self._summary())
            if self._without_text:
                have = "has" if self._without_text == 1 else "have"
                pages = _counted(self._without_text, "page")
                self._shared.remark(f"warning: {pages} {have} no usable text: use --ocr auto")
            if self._failed or self._has_unread:
                raise typer.Exit(1)

    @property
    def has_results(self) -> bool:
        """Whether any page has come out."""
        return self._pages > 0

    def _summary(self) -> str:
        why = ", ".join(f"{code}: {count}" for code, count in self._causes.most_common())
        parts = [
            f"{self._done} done ({_counted(self._pages, 'page')})",
            f"{self._skipped} skipped as already done",
            f"{self._failed} failed" + (f" ({why})" if why else ""),
        ]
        if self._other_files:
            parts.append(f"{_counted(self._other_files, 'other file')} skipped")
        return ", ".join(parts)

    def _advance(self, part: float = 0) -> None:
        if self._bar:
            task = self._bar.tasks[0]
            text = f"{_counted(self._pages, 'page')}, {self._pages / (task.elapsed or 1):.1f}/s,"
            # Skipped inputs take no time, so they must not count towards the rate.
            done = self._done + self._failed + part
            self._bar.update(
                task.id, completed=done, total=self._inputs - self._skipped, description=text
            )

    def skip(self, item: Input) -> None:
        self._skipped += 1
        if self._latest and self._latest.input is item:  # opened, and then found to be done
            self._done, self._pages = self._done - 1, self._pages - self._latest.of

    def _fault(self, where: str, error: Notice) -> None:
        if (line := f"{where}: {error.message}") not in self._said:
            self._said.add(line)
            self._causes[error.code] += 1
            say(line)

    def warn(self, source: str, warnings: Iterable[tuple[int, Notice]]) -> None:
        """Tells of these warnings, each with its page: those of a result that is skipped, too."""
        for page, warning in warnings:
            if warning.code == "no_text":  # counted, since a scan has it on every page
                self._without_text += 1
                continue
            key = warning.code if warning.code == "aliasing" else f"{source}: {warning.message}"
            if key in self._said:
                continue
            self._said.add(key)
            if warning.code == UNREADABLE:  # lost content, so the run fails
                self._has_unread = True
                say(f"{source}: page {page}: {warning.message}")
            else:
                self._shared.remark(f"warning: {source}: page {page}: {warning.message}")

    def watch(self, steps: Iterator[Step]) -> Iterator[Step]:
        for step in steps:
            source, self._latest = step.document.source, step
            page = step.done.page if step.done else None
            if step.position == 1:
                self._has_failed = False
            if error := step.document.error or (page and page.error):
                # Said once, not for each page.
                is_the_files = error in (CHANGED, REMOVED) or error.code == "no_pages"
                where = source if page is None or is_the_files else f"{source}: page {page.page}"
                self._fault(where, error)
                self._has_failed = True
            elif page:
                self._pages += 1
                self.warn(source, ((page.page, warning) for warning in page.warnings))
            if step.is_last:
                self._failed += self._has_failed
                self._done += not self._has_failed
            self._advance(0 if step.is_last else step.position / step.of)
            yield step

    def _fail_latest(self, source: str, error: Notice) -> None:
        """For a document whose pages have all been counted already."""
        self._fault(source, error)
        if self._latest and not self._has_failed:
            self._done, self._failed, self._has_failed = self._done - 1, self._failed + 1, True
            self._pages -= self._latest.of

    @contextmanager
    def finishing(self, document: Document) -> Iterator[None]:
        """Around what is done with a whole document: a fault there costs that document alone."""
        if document.error:  # new only if it arose in making the structure
            self._fail_latest(document.source, document.error)
        try:
            with own_faults():
                yield
        except InputError as error:
            self._fail_latest(document.source, Notice.of(error))
