"""The COCO format: results written as one data set, and the parts of a file that we read."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from layoutcli.geometry import Box, area
from layoutcli.labels import LABELS
from layoutcli.results.codec import Record, converted
from layoutcli.results.types import Document, Page

# By source and page: a picture's name, width and height.
PageImages = Mapping[tuple[str, int], tuple[str, int, int]]
Bbox = tuple[float, float, float, float]  # left, top, width, height
Id = int | float | str
Length = Annotated[float, Meta(gt=0, le=1e12)]
SpanLength = Annotated[int, Meta(ge=1, le=10_000)]


class Category(Struct):
    id: Id
    name: str


class Image(Struct):
    id: Id
    file_name: str
    width: Length
    height: Length
    page: Annotated[int, Meta(ge=1)] = 1
    # Of a picture of a page:
    source: str | None = None
    source_page: Annotated[int, Meta(ge=1)] = 1
    source_sha256: str | None = None


class TrueCell(Struct, frozen=True):
    row: Annotated[int, Meta(ge=0)]
    column: Annotated[int, Meta(ge=0)]
    text: str = ""
    row_span: SpanLength = 1
    column_span: SpanLength = 1


class Annotation(Struct):
    image_id: Id
    category_id: Id
    bbox: Bbox | None
    id: Any = None
    alt_bbox: Bbox | None = None
    iscrowd: bool | int | None = None
    parent: Any = None
    cells: tuple[TrueCell, ...] | None = None
    order: float | None = None
    alt: str | None = None


class Info(Struct):
    merge_predictions_before_scoring: dict[str, str] = field(default_factory=dict)
    labels_boxed_as_runs: frozenset[str] = frozenset()
    settings: Any = None


class CocoFile(Struct):
    categories: list[Category]
    images: list[Image]
    annotations: list[Annotation]
    info: Info | list[Any] | str | None = None  # tools fill it in many ways


def read_coco(data: bytes) -> CocoFile:
    """Raises ValueError. A number may be in quotes, as some tools write it."""
    return converted(json.loads(data), CocoFile, strict=False)


def bbox_of(box: Box) -> list[float]:
    left, top, right, bottom = box
    return [left, top, right - left, bottom - top]


def corners_of(bbox: Bbox) -> Box:
    left, top, width, height = bbox
    if not math.isfinite(sum(bbox)) or min(width, height) < 0:
        raise ValueError(f"bbox cannot be {list(bbox)}")
    return left, top, left + width, top + height


def boxes_alone(pages: Sequence[list[tuple[str, Box, Record]]], labels: Sequence[str]) -> Record:
    """As much as pycocotools needs, from each region's label, box and further keys."""
    notes: list[Record] = []
    for image, regions in enumerate(pages):
        for label, box, more in regions:
            if label in labels:
                ids = {"id": len(notes) + 1, "image_id": image, "category_id": labels.index(label)}
                notes.append(ids | {"area": area(box), "bbox": bbox_of(box)} | more)
    images, categories = ([{"id": i} for i in range(len(each))] for each in (pages, labels))
    return {"images": images, "categories": categories, "annotations": notes}


def _annotations(
    page: Page, image_id: int, first_id: int, scale: tuple[float, float]
) -> list[Record]:
    ids = {region.id: first_id + index for index, region in enumerate(page.regions)}
    annotations = []
    for region in page.regions:
        sides = zip(bbox_of(region.box), scale * 2, strict=True)
        left, top, width, height = (round(side * factor, 2) for side, factor in sides)
        annotation = {
            "id": ids[region.id],
            "image_id": image_id,
            "category_id": LABELS.index(region.label) + 1,
            "bbox": [left, top, width, height],
            "area": round(width * height, 2),
            "iscrowd": 0,
            "segmentation": [],
            "score": region.score or 0.0,
            "order": region.order,
            "parent": None if region.parent is None else ids[region.parent],
        }
        if region.cells:
            annotation["cells"] = [
                {key: getattr(cell, key) for key in (*TrueCell.__struct_fields__, "header")}
                for cell in region.cells
            ]
        words = {"text": region.text, "alt": region.alt}
        annotations.append(annotation | {key: s for key, s in words.items() if s is not None})
    return annotations


def _image(source: str, page: Page, pictures: PageImages) -> tuple[Record, tuple[float, float]]:
    """With the scale of its boxes. CVAT wants whole sizes, so a page's own is rounded up."""
    if (source, page.page) not in pictures:
        size = {"width": math.ceil(page.width), "height": math.ceil(page.height)}
        return {"file_name": source, **size, "page": page.page}, (1.0, 1.0)
    name, width, height = pictures[source, page.page]
    origin = {"page": page.page} if name == source else {"source": source, "source_page": page.page}
    scale = width / (page.width or 1), height / (page.height or 1)
    return {"file_name": name, "width": width, "height": height, **origin}, scale


def coco(documents: Iterable[Document], page_images: PageImages | None = None) -> Record:
    """Boxes are in the page's unit or, for a page that has a picture, in that picture's pixels."""
    images: list[Record] = []
    annotations: list[Record] = []
    errors: list[Record] = []
    info: Record = {"description": "Model-labelled page layout, from layoutcli", "errors": errors}
    for document in documents:
        source = document.source
        if document.error:
            errors.append({"source": source, "code": document.error.code})
        if document.settings:
            info["settings"] = document.settings.as_dict()
        for page in document.pages:
            if page.error:
                errors.append({"source": source, "page": page.page, "code": page.error.code})
                continue
            image, scale = _image(source, page, page_images or {})
            images.append({"id": len(images) + 1, **image, "source_sha256": document.source_sha256})
            annotations += _annotations(page, len(images), len(annotations) + 1, scale)
    categories = [
        {"id": number, "name": label, "supercategory": "layout"}
        for number, label in enumerate(LABELS, 1)
    ]
    return {
        "info": info,
        "licenses": [],
        "images": images,
        "annotations": annotations,
        "categories": categories,
    }
