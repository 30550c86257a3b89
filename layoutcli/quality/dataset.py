"""Reads a COCO file of labelled pages."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from layoutcli.errors import UsageError, first_line
from layoutcli.files import as_text, decode
from layoutcli.geometry import Box
from layoutcli.models.synonyms import usual_label


@dataclass(frozen=True)
class TrueRegion:
    label: str
    boxes: tuple[Box, ...]  # any of them counts
    crowd: bool = False


@dataclass(frozen=True)
class TruePage:
    path: Path
    page: int
    size: tuple[float, float]  # in the unit of its boxes
    regions: tuple[TrueRegion, ...]


@dataclass(frozen=True)
class Dataset:
    pages: tuple[TruePage, ...]
    nests: bool  # it labels what lies inside tables and pictures, as our own COCO files do
    merges: Mapping[str, str]  # our labels that it counts as another
    runs: frozenset[str]  # labels of which it may box several in a row as one


def _corners(bbox: list[float]) -> Box:
    x, y, width, height = map(float, bbox)
    if not math.isfinite(x + y + width + height) or min(width, height) < 0:
        raise ValueError(f"bbox cannot be {bbox}")
    return x, y, x + width, y + height


def _file(name: str, folder: Path) -> Path:
    """Beside the COCO file, in its images folder, or from here, as `detect --format coco` names it."""
    name = name.replace("\\", "/")
    places = (folder / name, folder / "images" / name, Path(name))
    return next((path for path in places if path.exists()), places[0])


def _dataset(coco: dict[str, Any], folder: Path) -> Dataset:
    names = {str(c["id"]): usual_label(c["name"]) or c["name"] for c in coco["categories"]}
    regions: dict[str, list[TrueRegion]] = {str(image["id"]): [] for image in coco["images"]}
    if len(regions) != len(coco["images"]) or not regions:
        raise ValueError("it needs at least one image, and a different id for each")
    for note in coco["annotations"]:
        image, category = str(note["image_id"]), str(note["category_id"])
        if image not in regions or category not in names:
            raise ValueError(
                f"annotation {note.get('id')} names an image or a category that is not listed"
            )
        boxes = tuple(
            _corners(box) for box in (note["bbox"], note.get("alt_bbox")) if box is not None
        )
        regions[image].append(
            TrueRegion(names[category], boxes, bool(int(note.get("iscrowd") or 0)))
        )
    pages = tuple(
        TruePage(
            _file(image["file_name"], folder),
            int(image.get("page", 1)),
            (float(image["width"]), float(image["height"])),
            tuple(regions[str(image["id"])]),
        )
        for image in coco["images"]
    )
    if not all(page.page > 0 and min(page.size) > 0 for page in pages):
        raise ValueError("an image's page, width and height must be above zero")
    info = coco["info"] if isinstance(coco.get("info"), dict) else {}
    merges = dict(info.get("merge_predictions_before_scoring", {}))
    nests = any(note.get("parent") is not None for note in coco["annotations"])
    return Dataset(pages, nests, merges, frozenset(info.get("labels_boxed_as_runs", [])))


def read_dataset(path: Path) -> Dataset:
    """`path` is the COCO file, or a folder that holds truth.json or just one JSON file."""
    if path.is_dir():
        files = sorted(path.glob("*.json"))
        path = files[0] if len(files) == 1 else path / "truth.json"
    try:
        return _dataset(json.loads(decode(path.read_bytes())), path.parent)
    except KeyError as error:
        cause = f"{error.args[0]} is missing"
    except (OSError, ValueError, TypeError, AttributeError, RecursionError) as error:
        cause = first_line(error)
    raise UsageError(f"{as_text(path)}: cannot be read as a COCO file: {cause}")
