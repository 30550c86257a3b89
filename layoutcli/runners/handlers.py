"""Does a worker's tasks, keeping the model and the last document open between them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from layoutcli.errors import InputError
from layoutcli.inputs.identity import Stamp, stamp_of
from layoutcli.models.model import Model
from layoutcli.pages.source import Source, open_source
from layoutcli.pipeline.opening import check_size, look_over
from layoutcli.pipeline.page import detect_pages
from layoutcli.pipeline.preparing import prepare
from layoutcli.pipeline.stopwatch import Stopwatch
from layoutcli.results.steps import Done
from layoutcli.results.types import Notice, Page
from layoutcli.runners.memory import peak_memory
from layoutcli.runners.tasks import Detect, Examine, Load, Open, Paint, Tag, Tensor


class Handler:
    """`on_stage` is told the name of each stage of a page as it begins."""

    def __init__(self, on_stage: Callable[[str], None] = lambda _: None) -> None:
        self._on_stage = on_stage
        self._model: Model | None = None
        self._sources: dict[object, Source] = {}  # at most one

    def _open(self, data: Path | bytes, stamp: Stamp, password: str | None) -> Source:
        if (key := (data, stamp, password)) not in self._sources:
            if self._sources:
                self._sources.popitem()[1].close()
            self._sources[key] = open_source(data, password)
        return self._sources[key]

    def _pages(self, source: Source, task: Detect, timed: Stopwatch) -> list[Page]:
        if task.load:
            assert self._model is not None
            return detect_pages(source, task.numbers, self._model, task.options, timed, task.file)
        from layoutcli.pipeline.corrected import corrected_page  # most runs have a model

        pages = [
            corrected_page(source, n, task.given[n], task.options, timed) for n in task.numbers
        ]
        _require_same_file(task)
        return pages

    def __call__(self, task: Load | Open | Detect | Paint | Tensor | Examine | Tag) -> object:
        if isinstance(task, Load):
            self._model = None  # never two in memory
            self._model = Model(task.weights, task.device, task.threads)
            return self._model.device
        if isinstance(task, Examine | Tag):
            return _tagging(task)
        _require_same_file(task)
        timed, options = Stopwatch(self._on_stage), task.options
        data = task.file.data if isinstance(task, Detect | Paint) else task.path
        try:
            with timed("open"):
                source = self._open(data, stamp := stamp_of(data), options.password)
        except InputError:
            _require_same_file(task)  # a change since the check is the real cause
            raise
        match task:
            case Open():
                if task.must_fit:
                    check_size(source, options, *task.must_fit)
                return look_over(source, options, data, stamp)
            case Detect():
                pages = self._pages(source, task, timed)
                each = {stage: seconds / len(pages) for stage, seconds in timed.seconds.items()}
                done = [_painted(source, page, task) for page in pages]
                return [replace(one, seconds=each, peak_memory=peak_memory()) for one in done]
            case Paint():
                return _painted(source, task.page, task)
            case Tensor():
                return prepare(source, task.number, task.card, options, timed).image


def _tagging(task: Examine | Tag) -> object:
    from layoutcli.tagging.document import tag_pdf  # no other command waits for it
    from layoutcli.tagging.refusals import open_for_tagging, read_pdf

    if isinstance(task, Tag):
        data = read_pdf(task.path, task.document.source_sha256)
        return tag_pdf(data, task.document, task.options, task.password)
    with open_for_tagging(read_pdf(task.path), task.password, task.options.replace_tags):
        return None


def _require_same_file(task: Open | Detect | Paint | Tensor) -> None:
    if isinstance(task, Detect | Paint) and (change := task.file.change()):
        raise change.as_error()


def _painted(source: Source, page: Page, task: Detect | Paint) -> Done:
    if task.painting is None or page.error:
        return Done(page)
    from layoutcli.outputs.pictures import paint  # most runs make none

    try:
        with source.page(page.page) as opened:
            return Done(page, paint(opened, page, task.options.coords, task.painting))
    except InputError as error:
        return Done(Page(page.page, error=Notice.of(error)))
