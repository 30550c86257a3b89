"""The words of a page that its file has no text for, which `layout tag` adds to it."""

from collections.abc import Sequence

import numpy as np

from layoutcli.geometry import Box
from layoutcli.pages.frame import as_boxes
from layoutcli.pipeline.preparing import Prepared
from layoutcli.regions.block import Block
from layoutcli.results.structure import CHECKED, UNCHECKED
from layoutcli.results.types import UnwrittenWord
from layoutcli.text.words import Word

DESCENT = 0.2  # the share of a word's body that is under its baseline


def _baseline(word: Word) -> Box:
    """Its start and its end."""
    left, top, right, bottom = word.body
    across, down = DESCENT * (right - left), DESCENT * (bottom - top)
    return {
        0: (left, bottom - down, right, bottom - down),
        90: (left + across, top, left + across, bottom),
        180: (right, top + down, left, top + down),
        270: (right - across, bottom, right - across, top),
    }[word.turn]


def unwritten_words(prepared: Prepared, blocks: Sequence[Block]) -> tuple[UnwrittenWord, ...]:
    """Those that OCR has read, and tick boxes that are drawn, in the order of reading."""
    words = [
        word
        for block in blocks
        if not all(word.page_glyphs for word in block.words)
        for line in block.lines
        for word in line.words
        if not word.page_glyphs and (prepared.recognised or word.text in (CHECKED, UNCHECKED))
    ]
    points = np.reshape([_baseline(word) for word in words], (-1, 2))
    baselines = as_boxes(prepared.pose.to_displayed(np.tile(points, 2))[:, :2])
    return tuple((word.text, line, word.size) for word, line in zip(words, baselines, strict=True))
