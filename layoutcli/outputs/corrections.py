"""Reads the file of `--from`: an edited result, a COCO file, or Label Studio's export.

Only what a person decides is read. The rest of an edited result may be stale, or missing.
"""

import hashlib
import math
import os
import re
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Annotated, Any, NamedTuple
from urllib.parse import unquote

from msgspec import Meta, Struct, field

from layoutcli.errors import UsageError, first_line
from layoutcli.files import as_text, decode, read_limited
from layoutcli.geometry import Box
from layoutcli.inputs.limits import MAX_RESULT_BYTES
from layoutcli.labels import LABELS
from layoutcli.models.synonyms import usual_label
from layoutcli.options import COORDS
from layoutcli.outputs.coco import CocoFile, corners_of
from layoutcli.outputs.reading import json_values
from layoutcli.results.codec import Record, converted
from layoutcli.results.corrections import Corrections, GivenDocument, GivenPage, GivenRegion
from layoutcli.results.types import SCHEMA

PageNumber = Annotated[int, Meta(ge=1)]
# As `--images` names a page's picture. Label Studio puts eight digits before an upload's name.
_PICTURE = re.compile(r"(?:.*[/\\=])?(?:[0-9a-f]{8}(?:-|__))?(.+)-p(\d{4,})\.png")
_OUR_ID = re.compile(r"r\d+")


class _Entry(NamedTuple):
    source: str
    sha256: str | None
    number: int
    page: GivenPage


def _region(name: str, box: Box, order: float | None, alt: str | None) -> GivenRegion:
    label, (x0, y0, x1, y1) = usual_label(name), box
    if label is None:
        raise ValueError(f"unknown label {name!r}: choose from {', '.join(LABELS)}")
    if not math.isfinite(sum(box)):
        raise ValueError(f"a box cannot be {list(box)}")
    return GivenRegion(label, (min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)), order, alt)


def _page_of_picture(name: str) -> tuple[str, int] | None:
    named = _PICTURE.fullmatch(name)
    return (named[1], int(named[2])) if named else None


# An edited result


class _EditedRegion(Struct):
    label: str
    box: Box
    order: float | None = None
    alt: str | None = None


class _EditedPage(Struct):
    page: PageNumber
    regions: list[_EditedRegion] | None = None  # a page that failed has none


class _EditedSettings(Struct):
    coords: str = "page"


class _EditedResult(Struct):
    source: str
    source_sha256: str | None = None
    settings: _EditedSettings = field(default_factory=_EditedSettings)
    pages: list[_EditedPage] = []


def _of_result(record: Record) -> Iterator[_Entry]:
    result = converted(record, _EditedResult, strict=False)
    if (coords := result.settings.coords) not in COORDS:
        raise ValueError(f"settings.coords cannot be {coords!r}")
    pages = [converted(record, _EditedPage, strict=False)] if "page" in record else result.pages
    for page in pages:
        if page.regions is not None:
            is_listed = all(region.order is None for region in page.regions)
            regions = tuple(
                _region(r.label, r.box, place if is_listed else r.order, r.alt)
                for place, r in enumerate(page.regions)
            )
            yield _Entry(result.source, result.source_sha256, page.page, GivenPage(regions, coords))


# COCO


def _of_coco(record: Record) -> Iterator[_Entry]:
    coco = converted(record, CocoFile, strict=False)
    names = {str(category.id): category.name for category in coco.categories}
    images = {str(image.id): image for image in coco.images}
    regions: dict[str, list[GivenRegion]] = {key: [] for key in images}
    for note in coco.annotations:
        image, name = images.get(str(note.image_id)), names.get(str(note.category_id))
        if image is None or name is None or note.bbox is None:
            raise ValueError(f"annotation {note.id} lacks a bbox, or a listed image or category")
        x0, y0, x1, y1 = corners_of(note.bbox)
        box = (x0 / image.width, y0 / image.height, x1 / image.width, y1 / image.height)
        regions[str(image.id)].append(_region(name, box, note.order, note.alt))
    for key, image in images.items():
        if image.source:
            source, number = image.source, image.source_page
        else:
            source, number = _page_of_picture(image.file_name) or (image.file_name, image.page)
        page = GivenPage(tuple(regions[key]), "normalized", (image.width, image.height))
        yield _Entry(source, image.source_sha256, number, page)


# Label Studio


class _Rectangle(Struct):
    """In percent of the picture, and turned clockwise about its top left corner."""

    x: float
    y: float
    width: float
    height: float
    rectanglelabels: Annotated[list[str], Meta(min_length=1)]
    rotation: float = 0


class _Note(Struct):
    text: list[str] = []


class _Result(Struct):
    type: str
    value: Any = None
    id: str = ""
    original_width: float = 0
    original_height: float = 0
    meta: _Note | None = None


class _Attempt(Struct):
    result: list[_Result] = []
    was_cancelled: bool = False
    updated_at: str = ""


class _TaskData(Struct):
    image: str = ""
    source: str | None = None
    source_sha256: str | None = None
    page: PageNumber = 1


class _Task(Struct):
    data: _TaskData
    annotations: list[_Attempt] = []
    predictions: list[_Attempt | int] = []  # an export may give only their ids


def _bounds(result: _Result, shape: _Rectangle) -> Box:
    """The level box around a rectangle, in fractions of the picture."""
    aspect = (result.original_width or 1) / (result.original_height or 1)
    cos, sin = math.cos(math.radians(shape.rotation)), math.sin(math.radians(shape.rotation))
    corners = list(product((0, shape.width), (0, shape.height)))
    xs = [(shape.x + across * cos - down * sin / aspect) / 100 for across, down in corners]
    ys = [(shape.y + across * sin * aspect + down * cos) / 100 for across, down in corners]
    return min(xs), min(ys), max(xs), max(ys)


def _of_task(record: Record) -> Iterator[_Entry]:
    """The latest annotation or, where nobody has made one, the prediction."""
    task = converted(record, _Task, strict=False)
    made = sorted((a for a in task.annotations if not a.was_cancelled), key=lambda a: a.updated_at)
    attempts = made or [each for each in task.predictions if isinstance(each, _Attempt)]
    if not attempts:
        return
    regions, size = [], None
    for place, result in enumerate(attempts[-1].result):
        if result.type == "rectanglelabels":
            shape = converted(result.value, _Rectangle, strict=False)
            # A box that was drawn there is last in the list, wherever it stands on the page.
            order = place if _OUR_ID.fullmatch(result.id) else None
            alt = " ".join(result.meta.text) if result.meta and result.meta.text else None
            regions.append(_region(shape.rectanglelabels[0], _bounds(result, shape), order, alt))
            if result.original_width and result.original_height:
                size = result.original_width, result.original_height
    data, image = task.data, unquote(task.data.image)
    source, number = (
        (data.source, data.page) if data.source else _page_of_picture(image) or (image, 1)
    )
    yield _Entry(source, data.source_sha256, number, GivenPage(tuple(regions), "normalized", size))


def _entries(record: object) -> Iterator[_Entry]:
    if isinstance(record, dict):
        if record.get("schema") == SCHEMA:
            return _of_result(record)
        if "images" in record:
            return _of_coco(record)
        if "data" in record:
            return _of_task(record)
    raise ValueError("it is not a saved result, a COCO file or Label Studio's JSON export")


def _documents(entries: Iterable[_Entry]) -> list[GivenDocument]:
    found: dict[tuple[str, str | None], dict[int, GivenPage]] = {}
    for entry in entries:
        pages = found.setdefault((entry.source, entry.sha256), {})
        if pages.setdefault(entry.number, entry.page) != entry.page:
            raise ValueError(f"it has page {entry.number} of {entry.source} twice")
    return [GivenDocument(source, sha256, pages) for (source, sha256), pages in found.items()]


def read_corrections(path: str | os.PathLike[str]) -> Corrections:
    """Raises UsageError, naming the file and the cause."""
    try:
        values = json_values(decode(read_limited(path, MAX_RESULT_BYTES)))
        if documents := _documents(entry for value in values for entry in _entries(value)):
            # Of what it says, so that the same file saved in another way redoes nothing.
            digest = hashlib.sha256(ascii(documents).encode()).hexdigest()
            return Corrections(as_text(path), digest, documents)
        cause = "it holds no page"
    except (OSError, ValueError, RecursionError) as error:
        cause = first_line(error)
    raise UsageError(f"{as_text(path)}: cannot be read as corrections: {cause}")
