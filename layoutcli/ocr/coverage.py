"""Judges how much of a page's text the file gives."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from layoutcli.geometry import Box, area, share_inside
from layoutcli.labels import CHECKBOXES, FURNITURE, WRAPPERS
from layoutcli.models.detection import Detection
from layoutcli.pages.frame import as_rows
from layoutcli.pages.ink import Ink
from layoutcli.text.page_content import Content
from layoutcli.text.words import Word

NEEDS_OCR = ("none", "unreadable")  # values of `text_layer`
UNKNOWN = re.compile("[\ufffd\ue000-\uf8ff]+")  # with the private codes of a font
SCANNED = 0.6  # share of the page under images
STAMPED = 60  # words: a number, a watermark or a line or two, not a text
SUBSTANTIAL = 0.03  # share of the page
BARE = 0.02  # share of a region under words
OWN = 0.4  # share of a word in a region
INSIDE = 0.7  # share of a region in a picture
NOT_PROSE = WRAPPERS | CHECKBOXES | {"picture", "formula"}
# A logo in the margin is often taken for these, and a chart's title for a caption.
ORNAMENTAL = FURNITURE | {"caption"}


@dataclass(frozen=True)
class Gaps:
    """The text that the model sees and the text layer lacks."""

    boxes: tuple[Box, ...] = ()
    share: float = 0.0  # of all the text that the model sees, by area


def may_be_scan(content: Content, size: tuple[float, float]) -> bool:
    """Before the model has looked: whether the pixels know more of the page than its words."""
    if content.text_layer != "native":
        return True
    scanned = sum(map(area, content.images)) > SCANNED * math.prod(size)
    return scanned and len(content.words) < STAMPED


def _area_of_words(texts: Sequence[Detection], content: Content) -> list[float]:
    """In each. A watermark that sprawls over a region is not among its words."""
    left, top, right, bottom = np.array([found.box for found in texts]).T[:, :, None]
    x0, y0, x1, y1 = as_rows([word.body for word in content.words]).T
    across = (np.minimum(right, x1) - np.maximum(left, x0)).clip(0)
    shared = across * (np.minimum(bottom, y1) - np.maximum(top, y0)).clip(0)
    is_own = shared > OWN * ((x1 - x0) * (y1 - y0))
    return list((shared * is_own).sum(axis=1))


def gaps_in(
    content: Content, detections: Sequence[Detection], ink: Ink, size: tuple[float, float]
) -> Gaps:
    """Lettering inside a picture is part of the picture, and small doubtful boxes are no gap either."""
    pictures = [found.box for found in detections if found.label == "picture"]
    texts = [
        found
        for found in detections
        if found.label not in NOT_PROSE
        and not any(share_inside(found.box, picture) > INSIDE for picture in pictures)
    ]
    if not texts:
        return Gaps()
    bare = [
        found
        for found, worded in zip(texts, _area_of_words(texts, content), strict=True)
        if worded < BARE * area(found.box) and ink.around(found.box)
    ]
    main = [found for found in bare if found.label not in ORNAMENTAL]
    is_large = sum(area(found.box) for found in main) > SUBSTANTIAL * math.prod(size)
    if not is_large and not any(found.is_sure for found in main):
        return Gaps()
    boxes = tuple(found.box for found in bare)
    return Gaps(boxes, sum(map(area, boxes)) / sum(area(found.box) for found in texts))


def words_to_read(words: Sequence[Word], detections: Sequence[Detection]) -> list[Word]:
    """Those with glyphs of no known character that OCR could tell: it would misread a symbol.

    A glyph that stands alone is a bullet or an icon, unless its font also spells such words.
    """
    if not UNKNOWN.search("".join([word.text for word in words])):
        return []
    formulas = [found.box for found in detections if found.label == "formula"]
    doubted = [
        word
        for word in words
        if UNKNOWN.search(word.text)
        and not (word.mathematical or word.watermark)
        and not any(share_inside(word.box, formula) > OWN for formula in formulas)
    ]
    spelt = [word for word in doubted if len(word.text) > 1]
    fonts = {g.font for word in spelt for g in word.glyphs if UNKNOWN.match(g.text)}
    return spelt + [
        word
        for word in doubted
        if len(word.text) == 1 and any(glyph.font in fonts for glyph in word.glyphs)
    ]
