"""The library's entry point: one model, run in this process."""

import ctypes
import logging
import os
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from layoutcli.arrays import Array
from layoutcli.errors import InputError, UsageError
from layoutcli.files import as_text
from layoutcli.inputs.identity import Identity, stamp_of
from layoutcli.inputs.page_ranges import Pages, as_ranges
from layoutcli.models import catalog
from layoutcli.models.model import Model, normalizer_for
from layoutcli.ocr.engine import ocr_model
from layoutcli.options import WITH_TEXT, Options
from layoutcli.pages.source import Source, open_source
from layoutcli.pipeline.document import begin_document, finish_document, settings_for
from layoutcli.pipeline.opening import check_size, look_over, pages_to_do
from layoutcli.pipeline.page import detect_pages
from layoutcli.pipeline.preparing import prepare
from layoutcli.pipeline.stopwatch import Stopwatch
from layoutcli.results.types import Document, Page, Settings
from layoutcli.runners.resources import batch_size, batches, usable_cpus
from layoutcli.tensors.normalizer import Normalizer

Readable = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO
logger = logging.getLogger("layoutcli")
_DETECTORS: "weakref.WeakSet[Detector]" = weakref.WeakSet()


def _after_fork() -> None:
    for detector in _DETECTORS:
        detector._start_afresh()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def _named(document: Readable) -> tuple[str, Path | bytes]:
    if isinstance(document, str | os.PathLike):
        return as_text(document), Path(document)
    data = document.read() if hasattr(document, "read") else document
    if not isinstance(data, bytes | bytearray | memoryview):
        given = "a file in text mode" if isinstance(data, str) else type(document).__name__
        raise UsageError(f"a document is a path, bytes or a binary file, not {given}")
    return "-", bytes(data)


class Detector(AbstractContextManager["Detector"]):
    """Finds the regions of pages. The arguments are the flags of `layout detect`.

    `weights` is the ONNX file as bytes, for the card that `model` names; it is never written to
    disk. The model loads on first use. For timeouts, workers and isolation from crashes, use `Run`.
    """

    def __init__(
        self,
        model: catalog.ModelSpec = None,
        *,
        resize: str = "off",
        antialias: bool = False,
        direct: bool = False,
        dpi: float | None = None,
        threshold: float | None = None,
        pages: Pages | None = None,
        labels: Sequence[str] | None = None,
        coords: str = "page",
        raw: bool = False,
        text: bool = False,
        password: str | None = None,
        device: str = "auto",
        threads: int | None = None,
        weights: bytes | None = None,
        ocr: str = WITH_TEXT,
        structure: bool = False,
        ocr_language: str | None = None,
        turn: int | str = "auto",
    ) -> None:
        self.options = Options(
            resize=resize, antialias=antialias, direct=direct, dpi=dpi, threshold=threshold,
            pages=None if pages is None else as_ranges(pages), labels=labels, coords=coords,
            raw=raw, text=text, password=password, ocr=ocr, structure=structure,
            ocr_language=ocr_language, turn=str(turn),
        )  # fmt: skip
        ocr_model(self.options)  # a missing engine is refused before any work
        if weights is not None and model is None:
            raise UsageError("weights given as bytes need a model: name their card")
        self.card = catalog.find_card(model)
        self.stopwatch = Stopwatch()
        self._spec, self._weights = model, weights
        self._device, self._threads = device, threads or usable_cpus()
        self._model: Model | None = None
        self._lock = threading.RLock()  # the model's input buffer serves one page at a time
        _DETECTORS.add(self)

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._model = None

    def _start_afresh(self) -> None:
        """After a fork: the session's threads stayed behind, and freeing it would wait for them."""
        if self._model:
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._model))  # not even at exit
        self._model, self._lock = None, threading.RLock()

    @property
    def model(self) -> Model:
        with self._lock:
            if self._model is None:
                if self._weights is None:
                    weights = catalog.fetch(self._spec, self.card, logger.warning)
                else:
                    weights = catalog.checked(self._spec, self.card, self._weights)
                self._model, self.card = Model(weights, self._device, self._threads), weights.card
            return self._model

    @property
    def settings(self) -> Settings:
        return settings_for(self.model.weights, self.model.device, self.options)

    def _options(self, pages: Pages | None, password: str | None) -> Options:
        own = self.options
        chosen = own.pages if pages is None or pages == "" else as_ranges(pages)
        return replace(own, pages=chosen, password=password or own.password)

    @contextmanager
    def _open(self, name: str, data: Path | bytes, options: Options) -> Iterator[Source]:
        try:
            with self.stopwatch("open"):
                source = open_source(data, options.password)
            with closing(source):
                check_size(source, options, name, self.card)
                yield source
        except InputError as error:
            raise InputError(error.code, f"{name}: {error}") from error

    def _pages(self, source: Source, options: Options, file: Identity | None) -> Iterator[Page]:
        model = self.model
        for batch in batches(pages_to_do(source, options), batch_size(model.device)):
            with self._lock:
                pages = detect_pages(source, batch, model, options, self.stopwatch, file)
            yield from pages

    def detect(
        self, document: Readable, *, pages: Pages | None = None, password: str | None = None
    ) -> Iterator[Page]:
        """Each page as it is done. A page that fails has `error` set; a file that fails raises."""
        options = self._options(pages, password)
        with self._open(*_named(document), options) as source:
            yield from self._pages(source, options, None)

    def detect_document(
        self, document: Readable, *, pages: Pages | None = None, password: str | None = None
    ) -> Document:
        """All pages at once, with the hash and the settings that `layout detect` records."""
        (name, data), options = _named(document), self._options(pages, password)
        stamp = stamp_of(data)
        with self._open(name, data, options) as source:
            opened = look_over(source, options, data, stamp)
            settings = settings_for(self.model.weights, self.model.device, options)
            begun = begin_document(name, opened, settings)
            return finish_document(begun, self._pages(source, options, opened.identity))

    def tensor(
        self, document: Readable, page: int = 1, normalizer: Normalizer | None = None
    ) -> Array:
        """What the model would receive for this page, as a batch of one. Needs no weights."""
        options = self._options(str(page), None)
        with self._open(*_named(document), options) as source:
            image = prepare(source, page, self.card, options, self.stopwatch).image
        return (normalizer or normalizer_for(self.card.input)).batch([image], "rgb")
