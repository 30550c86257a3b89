"""Work for a supervised worker that loads no model: painting saved results, and input images."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from layoutcli.errors import InputError
from layoutcli.inputs.finding import Input
from layoutcli.models.card import Card
from layoutcli.options import Options
from layoutcli.outputs.painting import Painting
from layoutcli.results.steps import Done, Step
from layoutcli.results.types import Document, Notice, Page
from layoutcli.runners.engine import Engine
from layoutcli.runners.resources import Resources
from layoutcli.runners.tasks import A, Open, Paint, Task, Tensor


def _steps(
    engine: Engine, item: Input, saved: Sequence[Document], options: Options, painting: Painting
) -> Iterator[Step]:
    opened = engine.submit(Open(item.path, options)).result()
    if isinstance(opened, Notice):
        raise opened.as_error()
    # By content: boxes drawn on another version of the file would mislead.
    same = (document for document in saved if document.source_sha256 == opened.identity.sha256)
    document = max(same, key=lambda document: document.source == item.source, default=None)
    if document is None or document.settings is None:
        raise InputError(
            "unreadable", "the saved result is not of this file, or the file has changed since"
        )
    wanted = set(opened.numbers)
    pages = [page for page in document.pages if page.page in wanted]
    if not pages:
        raise InputError("no_pages", "the saved result has none of these pages")
    options = replace(options, coords=document.settings.options.coords)
    header = replace(document, source=item.source, pages=())
    for position, page in enumerate(pages, 1):
        kept = tuple(r for r in page.regions if options.labels is None or r.label in options.labels)
        task = Paint(opened.identity, replace(page, regions=kept), options, painting)
        answer = page.error or engine.submit(task).result()
        done = Done(Page(page.page, error=answer)) if isinstance(answer, Notice) else answer
        yield Step(item, header, done, position, len(pages))


def repaint(
    inputs: Sequence[Input],
    saved: Sequence[Document],
    options: Options,
    painting: Painting,
    resources: Resources,
) -> Iterator[Step]:
    with closing(Engine(resources)) as engine:
        for item in inputs:
            try:
                yield from _steps(engine, item, saved, options, painting)
            except InputError as error:
                yield Step(item, Document(item.source, error=Notice.of(error)), None)


def input_images(item: Input, card: Card, options: Options, resources: Resources) -> list[Any]:
    """Each selected page in RGB, at the model's input size. Any fault raises InputError."""

    def ask(task: Task[A | Notice]) -> A:
        if isinstance(answer := engine.submit(task).result(), Notice):
            raise InputError(answer.code, f"{item.source}: {answer.message}")
        return answer

    with closing(Engine(resources)) as engine:
        opened = ask(Open(item.path, options, (item.source, card)))
        return [ask(Tensor(item.path, number, options, card)) for number in opened.numbers]
