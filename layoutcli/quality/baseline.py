"""What `check` takes from a saved result, and what `--update` leaves in it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from layoutcli.errors import UsageError
from layoutcli.inputs.page_ranges import is_selected
from layoutcli.options import Options
from layoutcli.pipeline.document import finish_document
from layoutcli.quality.check import counterparts
from layoutcli.results.types import Document, Settings


def overridden(recorded: Options, typed: Mapping[str, Any]) -> Options:
    """The recorded options with the typed ones, and without any that a typed one rules out."""
    displaced: dict[str, Any] = {}
    if "dpi" in typed:
        displaced["direct"] = False
    if "direct" in typed:
        displaced["dpi"] = None
    if typed.get("resize", recorded.resize) != recorded.resize:
        displaced["antialias"] = False
    if "ocr_language" in typed and recorded.ocr == "off":
        displaced["ocr"] = "auto"
    if typed.get("ocr") == "off":
        displaced["ocr_language"] = None
    return replace(recorded, **displaced | dict(typed))


def only_pages(document: Document, ranges: str | None) -> Document:
    return replace(document, pages=tuple(p for p in document.pages if is_selected(ranges, p.page)))


def _with_pages(settings: Settings, ranges: str | None) -> Settings:
    return replace(settings, options=replace(settings.options, pages=ranges))


def _refuse_to_mix(kept: Document, new: Document) -> None:
    """One file holds one set of settings, since the next check runs everything with them."""
    if kept.settings is None or new.settings is None:
        return
    now = _with_pages(new.settings, kept.settings.options.pages)
    now = replace(now, device=kept.settings.device)
    if changes := now.conflicts_with(kept.settings):
        raise UsageError(f"--update of a part would mix settings ({changes[0]}): update the whole")


def _with_other_pages(old: Document, new: Document, ranges: str | None) -> Document:
    others = [page for page in old.pages if not is_selected(ranges, page.page)]
    if old.settings is None or not others:
        return new
    _refuse_to_mix(old, new)
    recorded = old.settings.options.pages
    if recorded and not all(is_selected(recorded, page.page) for page in new.pages):
        recorded = f"{recorded},{ranges}"
    pages = sorted([*others, *new.pages], key=lambda page: page.page)
    # The old hashes stay: the other pages came from that file and those weights.
    settings = _with_pages(old.settings, recorded)
    return finish_document(replace(new, source_sha256=old.source_sha256, settings=settings), pages)


def updated(
    saved: Sequence[Document], found: Sequence[Document], ranges: str | None, whole: bool
) -> list[Document]:
    """The new results, with the saved pages outside `ranges`. Unless the inputs were the `whole`
    set, the other documents stay too."""
    places = counterparts(saved, found)
    merged = [
        new if place is None else _with_other_pages(saved[place], new, ranges)
        for new, place in zip(found, places, strict=True)
    ]
    if whole:
        return merged
    (new,), (place,) = merged, places
    before, after = (saved, []) if place is None else (saved[:place], saved[place + 1 :])
    for kept in (*before, *after):
        _refuse_to_mix(kept, new)
    return [*before, new, *after]
