"""The recipe for a document: what opening it showed, and then its finished pages.

This runs in the parent, where no heavy library is imported.
"""

import os
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from layoutcli.errors import own_faults
from layoutcli.inputs.identity import Identity
from layoutcli.models.card import Weights
from layoutcli.ocr.engine import ocr_model
from layoutcli.options import Options
from layoutcli.results.corrections import Corrections
from layoutcli.results.structure import Bookmark
from layoutcli.results.types import CORRECTIONS, Document, Page, Settings


@dataclass(frozen=True)
class Opened:
    """What is known of a file before any page is read."""

    identity: Identity
    page_count: int
    numbers: list[int]  # of the pages to do
    bookmarks: tuple[Bookmark, ...]  # read only when text is asked for


def settings_for(weights: Weights, device: str, options: Options) -> Settings:
    card_sha256 = None if weights.card.built_in else weights.card.fingerprint()
    return Settings(
        model=weights.name,
        model_sha256=weights.sha256,
        card_sha256=card_sha256,
        device=device,
        options=options,
        ocr_model=ocr_model(options),
    )


def settings_for_corrections(corrections: Corrections, options: Options) -> Settings:
    return Settings(
        model=CORRECTIONS,
        model_sha256=corrections.sha256,
        device="cpu",
        options=replace(options, corrected=True),
        ocr_model=ocr_model(options),
    )


def begin_document(name: str, opened: Opened, settings: Settings) -> Document:
    """A `Document` with everything but its pages."""
    return Document(
        name, opened.identity.sha256, opened.page_count, settings, bookmarks=opened.bookmarks
    )


def finish_document(begun: Document, pages: Iterable[Page]) -> Document:
    document = replace(begun, pages=tuple(pages))
    if begun.settings and begun.settings.options.structure:
        from layoutcli.structure.document import structure_of  # workers import this file too

        with own_faults():
            return replace(document, structure=structure_of(document))
    return document


def read_bookmarks(
    path: str | os.PathLike[str], password: str | None = None
) -> tuple[Bookmark, ...]:
    """A file's bookmarks, for the structure of a result that was saved without them."""
    from layoutcli.pages.source import open_source

    with closing(open_source(Path(path), password)) as source:
        return source.bookmarks()
