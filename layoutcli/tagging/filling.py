"""Gives each paint of a page to a slot of the tree, or makes it an artifact."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.results.types import Page
from layoutcli.tagging.aligning import HYPHENS
from layoutcli.tagging.drawing import GLYPH, IMAGE, Paints
from layoutcli.tagging.elements import FOOTER, HEADER, Mark, PageSlots, Slot
from layoutcli.tagging.placing import (
    PlacedLine,
    areas,
    distances,
    levelled,
    padded,
    placed_lines,
    shares_inside,
    zoom_of,
)

AROUND_AREA = 3.0  # page units: a figure's strokes may reach so far out of its box
IN_AREA = 0.6  # the share of a paint that must lie in a figure
IMAGE_IN_AREA = 0.3  # the same for an image that covers most of the figure, and has wide margins
AROUND_WORD = 0.3  # of an invisible word's thickness
MAY_BE_LOST = 0.1  # of a page's letters: two readings of odd glyphs differ by so much
LARGE_IMAGE = 0.02  # of the page


@dataclass(frozen=True)
class SlotWord:
    """The glyphs of a word of a region's text, as far as they go to one slot."""

    text: str
    glyphs: list[int]  # with the blanks after it
    line: int  # of those on the page


@dataclass
class Filling:
    """Paints are named by their numbers. One that is named nowhere here is decoration."""

    paints: Paints  # levelled
    words: defaultdict[Slot, list[SlotWord]] = field(default_factory=lambda: defaultdict(list))
    graphics: dict[Slot, list[int]] = field(default_factory=dict)
    furniture: dict[int, Mark] = field(default_factory=dict)
    spaced: set[int] = field(default_factory=set)  # glyphs that end a word, and have no blank
    stray_images: int = 0  # large ones that are in no region
    has_lost_text: bool = False  # many glyphs of its regions were found in no line


def _text_words(line: PlacedLine) -> Iterator[tuple[str, list[tuple[int, int]]]]:
    """The words of the region's text that this line paints, each with its glyphs and offsets."""
    text, pairs = line.region.text or "", list(zip(line.glyphs, line.offsets, strict=True))
    if line.runs_from_the_right:
        yield text[min(line.offsets) : max(line.offsets) + 1], pairs
        return
    first = 0
    while first < len(pairs):
        start = pairs[first][1]
        word = text[start : start + 1] + text[start + 1 :].partition(" ")[0].partition("\n")[0]
        last = first + 1
        while last < len(pairs) and pairs[last][1] < start + len(word):
            last += 1
        yield word, pairs[first:last]
        first = last


def _centre(paints: Paints, glyphs: Sequence[int]) -> Floats:
    inked = paints.boxes[[glyph for glyph in glyphs if paints.texts[glyph]] or list(glyphs)]
    return np.tile((inked[:, :2].min(axis=0) + inked[:, 2:].max(axis=0)) / 2, 2)


class _Filler:
    def __init__(self, page: Page, slots: PageSlots, paints: Paints) -> None:
        self._page, self._slots, self._paints = page, slots, paints
        self.filling = Filling(paints)
        self.is_taken = np.zeros(len(paints.kinds), bool)
        self._cell_boxes = {
            region: levelled([box for box, _ in cells], page)
            for region, cells in slots.cells.items()
        }

    def _cells_near(self, line: PlacedLine) -> Array:
        """The numbers of the cells that it touches, or of the nearest. A table may have thousands."""
        boxes = self._paints.boxes[line.glyphs]
        around = [*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)]
        gaps = distances(self._cell_boxes[line.region.id], around).sum(axis=1)
        return np.flatnonzero(gaps == gaps.min())

    def _cell_at(self, region: int, near: Array, glyphs: Sequence[int]) -> Slot:
        gaps = distances(self._cell_boxes[region][near], _centre(self._paints, glyphs))
        return self._slots.cells[region][int(near[gaps.sum(axis=1).argmin()])][1]

    def _slots_of(
        self, line: PlacedLine, cells: Array | None, pairs: list[tuple[int, int]]
    ) -> list[Slot | None]:
        region = line.region.id
        if cells is not None:
            if line.runs_from_the_right:  # its words are not told apart
                return [self._cell_at(region, cells, [glyph]) for glyph, _ in pairs]
            return [self._cell_at(region, cells, [glyph for glyph, _ in pairs])] * len(pairs)
        offsets = [offset for _, offset in pairs]
        low, high = min(offsets), max(offsets)
        near = [s for s in self._slots.stretches[region] if s[0] <= high and low < s[1]]
        if len(near) == 1 and near[0][0] <= low and high < near[0][1]:
            return [near[0][2]] * len(pairs)
        return [next((slot for a, b, slot in near if a <= at < b), None) for at in offsets]

    def _end_word(self, word: str, glyphs: list[int], slot: Slot, ends_line: bool) -> None:
        """A hyphen that only breaks the line becomes decoration, and a word gets its space."""
        texts = self._paints.texts
        is_hyphenated = word[-1] in HYPHENS and word[-2:-1].isalpha()
        if is_hyphenated and word not in slot.text:
            hyphens = [at for at, glyph in enumerate(glyphs) if texts[glyph] in tuple(HYPHENS)]
            if hyphens:
                del glyphs[hyphens[-1] :]
                return
        may_go_on = ends_line or is_hyphenated
        if may_go_on and word in slot.text and f"{word} " not in slot.text:
            while len(glyphs) > 1 and not texts[glyphs[-1]]:
                glyphs.pop()
        elif texts[glyphs[-1]]:
            self.filling.spaced.add(glyphs[-1])

    def add_line(self, number: int, line: PlacedLine) -> None:
        region, text = line.region, line.region.text or ""
        self.is_taken[line.glyphs] = True
        if region.id not in self._slots.cells and region.id not in self._slots.stretches:
            _, top, _, bottom = region.box
            edge = HEADER if top + bottom < self._page.height else FOOTER
            self.filling.furniture |= dict.fromkeys(line.glyphs, edge)
            return
        cells = self._cells_near(line) if region.id in self._slots.cells else None
        words = list(_text_words(line))
        for place, (word, pairs) in enumerate(words, 1):
            slots, start = self._slots_of(line, cells, pairs), 0
            for slot, run in groupby(slots):
                end = start + len(list(run))
                glyphs, offsets = map(list, zip(*pairs[start:end], strict=True))
                own = word if len(glyphs) == len(pairs) else text[min(offsets) : max(offsets) + 1]
                is_last, start = end == len(slots) or slots[end] is None, end
                if slot and not line.runs_from_the_right and (is_last or slot.role == "Lbl"):
                    self._end_word(own, glyphs, slot, place == len(words))
                if slot and glyphs:
                    self.filling.words[slot].append(SlotWord(own, glyphs, number))

    def add_graphics(self, candidates: Array) -> None:
        """Figures and formulas take what is left in their boxes, the smallest first."""
        paints = self._paints
        boxes = levelled([area.box for area in self._slots.areas], self._page)
        for at in areas(boxes).argsort(kind="stable").tolist():
            box, slot = boxes[at : at + 1], self._slots.areas[at].slot
            # A glyph in no line is hidden or a copy. In a formula it is a large bracket or the like.
            may_take = (paints.kinds != GLYPH) | (slot.role == "Formula")
            free = np.flatnonzero(candidates & may_take & ~self.is_taken)
            inside = shares_inside(paints.boxes[free], padded(box, AROUND_AREA))[:, 0]
            covers = shares_inside(box, paints.boxes[free])[0] >= IN_AREA
            is_image = paints.kinds[free] == IMAGE
            taken = free[inside >= np.where(is_image & covers, IMAGE_IN_AREA, IN_AREA)]
            self.is_taken[taken] = True
            self.filling.graphics[slot] = taken.tolist()
            self.filling.spaced.update(taken[paints.kinds[taken] == GLYPH][-1:].tolist())

    def check_text(self, glyphs: Array) -> None:
        """Some text has no glyphs, as a field's value. Text is lost if glyphs are left over too."""
        expected = sum(len("".join((region.text or "").split())) for region in self._page.regions)
        sizes, is_taken = (
            np.array([len(self._paints.texts[g]) for g in glyphs]),
            self.is_taken[glyphs],
        )
        lost = min(expected - sizes[is_taken].sum(), sizes[~is_taken].sum())
        self.filling.has_lost_text = bool(lost > MAY_BE_LOST * expected)

    def count_stray_images(self, candidates: Array) -> None:
        """One that lies under a region is a scan, a background or a picture that was judged."""
        page, paints = self._page, self._paints
        images = paints.boxes[candidates & ~self.is_taken & (paints.kinds == IMAGE)]
        images = images[areas(images) > LARGE_IMAGE * page.width * page.height * zoom_of(page) ** 2]
        regions = levelled([region.box for region in page.regions], page)
        holds_region = (shares_inside(regions, images) >= IN_AREA).any(axis=0)
        is_in_region = (shares_inside(images, regions) >= IN_AREA).any(axis=1)
        self.filling.stray_images = int((~holds_region & ~is_in_region).sum())


def _superseded(paints: Paints, added: int) -> Array:
    """The file's own glyphs where words were added, as those of a font that cannot be read."""
    found = np.zeros(len(paints.kinds), bool)
    own = added + np.flatnonzero(paints.kinds[added:] == GLYPH)
    if added and len(own):
        starts = np.flatnonzero(np.diff(paints.steps[:added], prepend=-1))
        lows = np.minimum.reduceat(paints.boxes[:added, :2], starts)
        highs = np.maximum.reduceat(paints.boxes[:added, 2:], starts)
        centres = (paints.boxes[own, :2] + paints.boxes[own, 2:]) / 2
        for low, high in zip(lows, highs, strict=True):
            margin = AROUND_WORD * (high - low).min()
            found[own] |= ((centres >= low - margin) & (centres <= high + margin)).all(axis=1)
    return found


def fill(page: Page, slots: PageSlots, paints: Paints, added: int) -> Filling:
    """The first `added` paints are the glyphs of the invisible words that the page is given."""
    paints = replace(
        paints, boxes=levelled(paints.boxes, page), origins=paints.origins * zoom_of(page)
    )
    is_shown = ~paints.is_clipped_away & ~_superseded(paints, added)
    filler = _Filler(page, slots, paints)
    glyphs = np.flatnonzero(is_shown & (paints.kinds == GLYPH))
    for number, line in enumerate(placed_lines(page, paints, glyphs)):
        if line.glyphs:
            filler.add_line(number, line)
    filler.add_graphics(is_shown)
    filler.check_text(glyphs)
    filler.count_stray_images(is_shown)
    return filler.filling
