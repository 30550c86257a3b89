"""Labelled pages, with their words and with what a detector made of them."""

import pickle
import random
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from msgspec import structs

from layoutcli import Detector
from layoutcli.geometry import Box, area
from layoutcli.models.detection import Detection
from layoutcli.pages.frame import Frame, as_boxes
from layoutcli.pages.source import open_source
from layoutcli.pipeline.preparing import Prepared, prepare
from layoutcli.text.page_content import Content
from models.labelled import LabelledPage, generated_pages, read_coco

SMALLEST_VIEW = 0.75  # of the model's input
# Of a generated corpus, so many pages are taken as they come, and so many for each rare label.
ANY_PAGES, RARE_PAGES = 200, 35
RARE = ("code", "document_index", "checkbox_selected", "key_value_region", "footnote", "title")


@dataclass(frozen=True)
class Case:
    path: Path
    frame: Frame
    content: Content  # its rules are those that the product would use, also on a scan
    detections: tuple[Detection, ...]
    truth: tuple[tuple[str, Box], ...]


def _generated(corpus: Path) -> list[LabelledPage]:
    pages = [page for file in sorted(corpus.glob("*.json")) for page in generated_pages(file)]
    random.Random(0).shuffle(pages)
    chosen, others = pages[:ANY_PAGES], pages[ANY_PAGES:]
    for label in RARE:
        chosen += [page for page in others if label in dict(page.regions)][:RARE_PAGES]
    return chosen


def _detected(page: Prepared, detector: Detector, smallest: float) -> Iterator[Detection]:
    """On a copy that is shrunk to no less than `smallest`, somewhere in the model's input."""
    frame, (height, width, _) = page.plan.frame, page.image.shape
    dice = np.random.default_rng(len(page.content.words))
    scale = dice.uniform(smallest, 1, 2)
    shift = (1 - scale) * dice.random(2)
    matrix = np.column_stack([np.diag(scale), shift * (width, height)])
    image = cv2.warpAffine(page.image, matrix, (width, height), borderValue=(255, 255, 255))
    model = detector.model
    [found] = model.detect(model.tensor([np.asarray(image, np.uint8)]), [frame], None, weak=True)
    places = np.reshape([each.box for each in found], (-1, 4))
    boxes = as_boxes(frame.clipped((places - np.tile(shift * frame.size, 2)) / np.tile(scale, 2)))
    return (replace(each, box=box) for each, box in zip(found, boxes, strict=True) if area(box))


def _cases(pages: list[LabelledPage], detector: Detector, smallest: float) -> Iterator[Case]:
    for page in pages:
        with closing(open_source(page.path)) as source:
            ready = prepare(
                source, page.number, detector.card, detector.options, detector.stopwatch
            )
        frame = ready.plan.frame
        if ready.pose.turn or ready.pose.skew or ready.is_blank:
            continue
        scale = np.tile(np.divide(frame.size, page.size), 2)
        truth = tuple((label, as_boxes(scale * box)[0]) for label, box in page.regions)
        words = tuple(structs.replace(word, page_glyphs=None) for word in ready.content.words)
        content = Content(
            words,
            ready.content.text_layer,
            ready.content.images,
            rules=ready.rules,
            drawings=ready.content.drawings,
        )
        yield Case(page.path, frame, content, tuple(_detected(ready, detector, smallest)), truth)


def cases_of(pages: Path, model: str, cache: Path) -> list[Case]:
    """`pages` is a COCO file or a generated corpus. They are read once, and then kept in `cache`.

    Generated pages are shrunk for the detector, which otherwise makes too few mistakes on them.
    """
    detector = Detector(model, resize="bilinear", threads=1)
    stored = cache / f"{pages.stem}-{detector.model.weights.sha256[:12]}.pickle"
    if not stored.exists():
        if pages.is_dir():
            cases = list(_cases(_generated(pages), detector, SMALLEST_VIEW))
        else:
            cases = list(_cases(read_coco(pages), detector, 1))
        cache.mkdir(parents=True, exist_ok=True)
        stored.write_bytes(pickle.dumps(cases))
    return list(pickle.loads(stored.read_bytes()))
