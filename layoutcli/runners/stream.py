"""Keeps the workers busy, and hands back pages in the order of the inputs."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TypeVar

from layoutcli.errors import InputError
from layoutcli.inputs.finding import Input
from layoutcli.outputs.painting import Painting
from layoutcli.pipeline.document import Opened, begin_document, finish_document
from layoutcli.results.corrections import Corrections, GivenPage
from layoutcli.results.steps import Done, Step
from layoutcli.results.types import Document, Notice, Page, Settings
from layoutcli.runners.engine import Engine
from layoutcli.runners.tasks import Detect, Load, Open

T = TypeVar("T")


@dataclass(frozen=True)
class Job:
    input: Input
    kept: Mapping[int, Page] = field(default_factory=dict)  # good pages of an earlier run
    sha256: str | None = None  # of the file that they are from


def ahead(items: Iterable[T], count: int) -> Iterator[T]:
    """The same items, made so many ahead of the caller and no more, however slowly it reads."""
    held: deque[T] = deque()
    for item in items:
        held.append(item)
        if len(held) >= count:
            yield held.popleft()
    yield from held


def _collect(
    first: Step, numbers: list[int], kept: Mapping[int, Page], answer: Future[list[Done]] | None
) -> Iterator[Step]:
    fresh = iter(answer.result() if answer else ())
    for position, number in enumerate(numbers, first.position):
        done = Done(kept[number]) if number in kept else next(fresh)
        yield replace(first, done=done, position=position)


def _given_pages(
    corrections: Corrections, item: Input, opened: Opened
) -> tuple[Mapping[int, GivenPage], dict[int, Page]]:
    """An input's corrected pages, and the pages that are wanted but lacking, as failures."""
    given = corrections.for_input(item.source, opened.identity.sha256, opened.page_count).pages
    lacking = [number for number in opened.numbers if number not in given]
    error = corrections.lack(lacking)
    return given, {number: Page(number, error=error) for number in lacking}


def send(
    engine: Engine,
    jobs: Iterable[Job],
    settings: Settings,
    regions_from: Load | Corrections,
    painting: Painting | None,
    batch: int,
    window: int,
) -> Iterator[Iterable[Step]]:
    """Sends off one batch of pages at each turn, and gives its steps: reading those waits for it.

    Files are opened `window` ahead, so that opening one does not queue behind a slow page.
    """
    options = settings.options
    load = regions_from if isinstance(regions_from, Load) else None
    openings = (
        (job, job.input.error or engine.submit(Open(job.input.path, options))) for job in jobs
    )
    for job, opening in ahead(openings, window):
        item, opened = job.input, opening.result() if isinstance(opening, Future) else opening
        if isinstance(opened, Notice):
            yield [Step(item, Document(item.source, error=opened), None)]
            continue
        document, numbers = begin_document(item.source, opened, settings), opened.numbers
        kept = job.kept if job.sha256 in (None, opened.identity.sha256) else {}  # changed just now
        given: Mapping[int, GivenPage] = {}
        if isinstance(regions_from, Corrections):
            try:
                given, lacking = _given_pages(regions_from, item, opened)
            except InputError as error:
                yield [Step(item, Document(item.source, error=Notice.of(error)), None)]
                continue
            kept = {**kept, **lacking}
        # Kept pages go along with the batch that they stand in.
        cuts = [place for place, number in enumerate(numbers) if number not in kept][batch::batch]
        for start, end in pairwise([0, *cuts, len(numbers)]):
            to_do = tuple(number for number in numbers[start:end] if number not in kept)
            these = {number: given[number] for number in to_do if number in given}
            task = Detect(opened.identity, to_do, options, load, painting, these)
            first = Step(item, document, None, start + 1, len(numbers))
            yield _collect(first, numbers[start:end], kept, engine.submit(task) if to_do else None)


def gather(
    steps: Iterable[Step], save: Callable[[Step], object] | None = None
) -> Iterator[tuple[Input, Document]]:
    """Whole documents. `save` is for the pictures of each step, which a document does not hold."""
    pages: list[Page] = []
    for step in steps:
        if save:
            save(step)
        if step.done:
            pages.append(step.done.page)
        if step.is_last:
            try:
                document = finish_document(step.document, pages)
            except InputError as error:
                document = Document(step.document.source, error=Notice.of(error))
            yield step.input, document
            pages = []
