"""A run over many inputs, with supervised workers: what the commands are built on."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from layoutcli.errors import UsageError
from layoutcli.inputs.finding import Input
from layoutcli.models import catalog
from layoutcli.models.card import Card
from layoutcli.ocr.engine import ocr_model
from layoutcli.options import Options
from layoutcli.outputs.painting import Painting
from layoutcli.pipeline.document import settings_for, settings_for_corrections
from layoutcli.results.corrections import Corrections
from layoutcli.results.steps import Step
from layoutcli.results.types import Document, Notice
from layoutcli.runners.engine import Engine
from layoutcli.runners.resources import Resources, batch_size, share_cpus
from layoutcli.runners.stream import Job, ahead, gather, send
from layoutcli.runners.tasks import A, Load, Open, Task

if TYPE_CHECKING:
    from layoutcli.outputs.picture_folder import PictureFolder

logger = logging.getLogger("layoutcli")
BATCHES_AHEAD = 8  # for each worker


def _start_engine(resources: Resources, device: str) -> Engine:
    if resources.engine == "local":
        return Engine(resources)
    from layoutcli.runners.ray_engine import RayEngine

    return RayEngine(resources, device)


class Run(AbstractContextManager["Run"]):
    """Chooses and loads the model once, then detects inputs in order. Use it in a `with` block.

    A fault in an input or a page becomes its `error`; only wrong usage and an unusable model
    raise. `notify` receives one-line remarks, such as the fallback to wren. `corrections` is
    the file of `--from`, whose regions stand in for the model.
    """

    def __init__(
        self,
        inputs: Iterable[Input],
        options: Options,
        model: catalog.ModelSpec = None,
        *,
        device: str = "auto",
        resources: Resources | None = None,
        notify: Callable[[str], None] = logger.warning,
        show_download: bool = False,
        corrections: str | os.PathLike[str] | None = None,
    ) -> None:
        ocr_model(options)  # a missing engine is refused before any work
        self.inputs, self._resources = list(inputs), resources or Resources()
        self._engine = _start_engine(self._resources, device)
        self._regions_from: Load | Corrections
        try:
            if corrections is None:
                self._start_model(model, options, device, notify, show_download)
            else:
                self._start_from(corrections, options)
        except BaseException:
            self.close()
            raise

    def _start_from(self, file: str | os.PathLike[str], options: Options) -> None:
        from layoutcli.outputs.corrections import read_corrections  # most runs have a model

        self._regions_from = corrections = read_corrections(file)
        self.settings = settings_for_corrections(corrections, options)
        pages = sum(len(document.pages) for document in corrections.documents)
        self.workers, self.threads = share_cpus(self._resources, self._engine.cpus(), 0, pages)
        self._engine.grow(self.workers, self.threads)

    def _start_model(
        self,
        model: catalog.ModelSpec,
        options: Options,
        device: str,
        notify: Callable[[str], None],
        show_download: bool,
    ) -> None:
        if options.corrected:
            raise UsageError("corrected settings need their corrections: no model gives them")
        card = catalog.find_card(model)
        fetch = partial(catalog.fetch, model, card, notify, show_download)
        # Unless the run may yet be refused, the weights are checked while the worker starts.
        fetched = None if options.resize == "off" else fetch()
        pages = self._look_ahead(card, options)
        self.weights = fetched or fetch()
        card = self.weights.card
        if options.resize != "off" and card.trained_resize not in (None, options.resize):
            notify(f"hint: {card.name} was trained with {card.trained_flags}, not {options.resize}")
        self.settings = settings_for(self.weights, self._start_workers(device, pages), options)

    def _look_ahead(self, card: Card, options: Options) -> int | None:
        """Refuses a missing filter before any download. Returns a lone input's page count."""
        alone = len(self.inputs) == 1
        for item in self.inputs if alone or options.resize == "off" else ():
            if item.error is None:
                answer = self._engine.submit(Open(item.path, options, (item.source, card))).result()
                if not isinstance(answer, Notice):
                    return len(answer.numbers) if alone else None
                if alone:  # a file that hangs is not waited for twice
                    self.inputs = [replace(item, error=answer)]
        return 1 if len(self.inputs) < 2 else None

    def _start_workers(self, device: str, pages: int | None) -> str:
        asked, data = self._resources, self.weights.data
        size = data.stat().st_size if isinstance(data, Path) else len(data)
        self.workers, self.threads = share_cpus(asked, self._engine.cpus(), size, pages)
        # Two workers keep a GPU fed; more would each put a copy of the model on it.
        few = self.workers if asked.workers or asked.engine == "ray" else min(self.workers, 2)
        self._engine.grow(few, self.threads)
        self._regions_from = load = Load(self.weights, device, self.threads)
        chosen = self._engine.submit(load).result()
        self.workers = self.workers if chosen == "cpu" else few
        self._engine.grow(self.workers, self.threads)
        return chosen

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.close()

    def submit(self, task: Task[A]) -> Future[A]:
        """Gives the workers something other than pages to do."""
        return self._engine.submit(task)

    def steps(
        self,
        jobs: Iterable[Job] | None = None,
        painting: Painting | None = None,
        options: Options | None = None,
    ) -> Iterator[Step]:
        """Page by page."""
        device, window = self.settings.device, BATCHES_AHEAD * self.workers
        settings = self.settings
        if options:
            settings = replace(settings, options=options, ocr_model=ocr_model(options))
        jobs = map(Job, self.inputs) if jobs is None else jobs
        batch = self._resources.batch or batch_size(device)
        sent = send(self._engine, jobs, settings, self._regions_from, painting, batch, window)
        return (step for steps in ahead(sent, window) for step in steps)

    def documents(self, pictures: "PictureFolder | None" = None) -> Iterator[Document]:
        """With `pictures`, an image of each page is saved there."""
        steps = self.steps(painting=Painting("page") if pictures else None)
        return (document for _, document in gather(steps, pictures.save if pictures else None))
