"""Puts a page's links, widgets and other annotations among its words, and marks those words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pikepdf

from layoutcli.arrays import Floats
from layoutcli.geometry import Box, share_inside, share_of_smaller, shared_area, union
from layoutcli.pages.dictionaries import (
    PdfObject,
    entry,
    inherited,
    members,
    number_of,
    text_of,
    with_parents,
)
from layoutcli.pages.frame import Frame, as_boxes
from layoutcli.results.types import Notice, Page
from layoutcli.tagging.elements import AnnotationRef, Element, Mark, PageSlots, Slot
from layoutcli.tagging.filling import Filling, SlotWord
from layoutcli.tagging.placing import distances, levelled

ROLES = {"Link": "Link", "Widget": "Form"}  # any other is an Annot
UNTAGGED = ("Popup", "PrinterMark", "TrapNet")
HIDDEN = 2  # a flag
OPAQUE = ("Figure", "Formula")  # a reader gets their alternative text in place of their kids
ROW_WEIGHT = 4  # a word above or below an annotation counts as so many times as far away
INSIDE = 0.5  # share of an annotation in a cell, a figure or a field's value
ROW_STEP = 6  # page units: the widgets of one row are seldom quite level
QUAD = 8  # numbers
_LABEL = re.compile(r"([^:_]*\w[^:_]*):[_ ]*$")


@dataclass(frozen=True, eq=False)
class PageAnnotation:
    dictionary: PdfObject
    subtype: str
    boxes: list[Box]  # on the displayed page: one for each line that it marks, or its rectangle

    @property
    def box(self) -> Box:
        return union(self.boxes)


def _boxes(annotation: PdfObject, frame: Frame) -> list[Box]:
    quads, rect = (
        [*map(number_of, members(entry(annotation, k)))] for k in ("/QuadPoints", "/Rect")
    )
    shapes = [quads[at : at + QUAD] for at in range(0, len(quads) - QUAD + 1, QUAD)]
    shapes = shapes or [rect if len(rect) == 4 else [0, 0]]
    corners = [(min(s[::2]), min(s[1::2]), max(s[::2]), max(s[1::2])) for s in shapes]
    return as_boxes(frame.from_user(corners))


def annotations_of(pdf: pikepdf.Pdf, page: PdfObject, frame: Frame) -> list[PageAnnotation]:
    """Those that belong in the tree. Each is made an object of its own, so that it can be named."""
    listed, found = entry(page, "/Annots"), {}
    for at, annotation in enumerate(members(listed) if isinstance(listed, pikepdf.Array) else ()):
        if not isinstance(annotation, pikepdf.Dictionary):
            continue
        if not annotation.is_indirect:
            annotation = listed[at] = pdf.make_indirect(annotation)
        if "/StructParent" in annotation:
            del annotation["/StructParent"]
        if (subtype := text_of(entry(annotation, "/Subtype"))) not in UNTAGGED:
            found[annotation.objgen] = PageAnnotation(
                annotation, subtype, _boxes(annotation, frame)
            )
    return list(found.values())


def _by_rows(annotation: PageAnnotation) -> tuple[int, float]:
    left, _, _, bottom = annotation.box
    return round(bottom / ROW_STEP), left


def _label_of(widget: Box, page: Page) -> str:
    for field in (field for region in page.regions for field in region.fields):
        if share_of_smaller(field.value_box, widget) > INSIDE:
            return field.label
    return ""


def _describe(annotation: PageAnnotation, element: Element, words: str, page: Page) -> str | None:
    """Gives it the description that the page offers, unless it has one. Else says what lacks one."""
    dictionary, words = annotation.dictionary, " ".join(words.split())
    is_hidden = int(number_of(entry(dictionary, "/F"))) & HIDDEN
    if is_hidden or not shared_area(annotation.box, (0, 0, page.width, page.height)):
        return None
    if annotation.subtype == "Widget":
        field = next(
            (f for f in with_parents(dictionary) if entry(f, "/T") is not None), dictionary
        )
        if not (tooltip := text_of(inherited(dictionary, "/TU")) or words):
            return f"the form field {text_of(entry(field, '/T'))!r}"
        if not text_of(entry(field, "/TU")):
            field.TU = tooltip
    elif not text_of(entry(dictionary, "/Contents")):
        if not (words := words or text_of(entry(dictionary, "/A", "/URI"))):
            return f"a {annotation.subtype} annotation"
        if annotation.subtype == "Link":
            dictionary.Contents = words
        else:  # a viewer would show its /Contents as a comment
            element.alt = words
    return None


class Annotator:
    """Settles the kids of every slot of one page."""

    def __init__(self, page: Page, slots: PageSlots, filling: Filling) -> None:
        self._page, self._slots, self._filling = page, slots, filling
        self._words = [(slot, word) for slot, own in filling.words.items() for word in own]
        self._glyphs = [
            (number, glyph)
            for number, (slot, word) in enumerate(self._words)
            if slot.role not in OPAQUE
            for glyph in word.glyphs
            if filling.paints.texts[glyph]
        ]
        self._boxes = filling.paints.boxes[[glyph for _, glyph in self._glyphs]]
        self._links: dict[int, Element] = {}  # by glyph
        self._before: dict[int, list[Element]] = {}  # likewise
        self._after: dict[int, list[Element]] = {}
        self._last: dict[Slot, list[Element]] = {}

    def _level(self, boxes: Sequence[Box]) -> Floats:
        return levelled(boxes, self._page)

    def _covered(self, annotation: PageAnnotation) -> list[tuple[int, int]]:
        """The glyphs under it, each after the number of its word."""
        centres = np.tile((self._boxes[:, :2] + self._boxes[:, 2:]) / 2, 2)
        is_in = [~distances(centres, box).any(axis=1) for box in self._level(annotation.boxes)]
        return [self._glyphs[at] for at in np.flatnonzero(np.any(is_in, axis=0)).tolist()]

    def _text_of(self, covered: Sequence[tuple[int, int]]) -> str:
        """Whole words are taken from the region's text, which has them mended."""
        texts, words = self._filling.paints.texts, []
        for number, run in groupby(covered, key=lambda pair: pair[0]):
            word, own = self._words[number][1], "".join(texts[glyph] for _, glyph in run)
            is_whole = own == "".join(texts[glyph] for glyph in word.glyphs)
            words.append(word.text if is_whole else own)
        return " ".join(words)

    def _wrap(self, link: Element, covered: Sequence[tuple[int, int]]) -> bool:
        """An element has one parent, so it takes its words in the slot that has most of them."""
        free = [(number, glyph) for number, glyph in covered if glyph not in self._links]
        if not free:
            return False
        [(slot, _)] = Counter(self._words[number][0] for number, _ in free).most_common(1)
        own = [glyph for number, glyph in free if self._words[number][0] is slot]
        in_turn = [glyph for word in self._filling.words[slot] for glyph in word.glyphs]
        start, texts = in_turn.index(own[0]), self._filling.paints.texts
        wanted = set(own)
        for glyph in in_turn[start:]:
            if texts[glyph] and glyph not in wanted:
                break
            self._links[glyph] = link
        return True

    def _holder(self, box: Box) -> Slot | None:
        """The cell that it lies in, or the place beside the figure."""
        cells = [cell for cells in self._slots.cells.values() for cell in cells]
        holders = [*cells, *((area.box, area.beside) for area in self._slots.areas)]
        return next((slot for outer, slot in holders if share_inside(box, outer) > INSIDE), None)

    def _put(self, element: Element, box: Box) -> None:
        """Beside the nearest word if that is in its row, and else at an end of that word's line."""
        if (holder := self._holder(box)) or not self._glyphs:
            self._last.setdefault(holder or self._slots.last, []).append(element)
            return
        [level] = self._level([box])
        gaps = distances(self._boxes, level)
        nearest = int((gaps @ (1, ROW_WEIGHT)).argmin())
        slot, word = self._words[self._glyphs[nearest][0]]
        left, top, _, _ = self._boxes[nearest]
        if gaps[nearest, 1]:
            line = [each for each in self._filling.words[slot] if each.line == word.line]
            goes_before = level[3] < top
            word = line[0] if goes_before else line[-1]
        else:
            goes_before = (level[0] + level[2]) / 2 < left
        side, glyph = (
            (self._before, word.glyphs[0]) if goes_before else (self._after, word.glyphs[-1])
        )
        side.setdefault(glyph, []).append(element)

    def add(self, annotations: Sequence[PageAnnotation]) -> list[Notice]:
        """Gives what is left for a person to do."""
        to_do = []
        for each in sorted(annotations, key=_by_rows):
            role = ROLES.get(each.subtype, "Annot")
            element = Element(role, [AnnotationRef(self._page.page, each.dictionary)])
            marks_words = role == "Link" or "/QuadPoints" in each.dictionary
            covered = self._covered(each) if marks_words else []
            if not (role == "Link" and self._wrap(element, covered)):
                self._put(element, each.box)
            if role == "Form":
                words = _label_of(each.box, self._page) or self._words_before(each.box)
            else:
                words = self._text_of(covered) or self._region_text(each.box) if marks_words else ""
            if lacking := _describe(each, element, words, self._page):
                to_do.append(Notice("no_description", f"{lacking} has no description"))
        return to_do

    def _words_before(self, widget: Box) -> str:
        """Those at its left, if they end in a colon: the label of a field that is blank."""
        [level] = self._level([widget])
        gaps = distances(self._boxes, level)
        at_left = np.flatnonzero((gaps[:, 1] == 0) & (self._boxes[:, 0] < level[0]))
        if not len(at_left):
            return ""
        slot, last = self._words[self._glyphs[at_left[gaps[at_left, 0].argmin()]][0]]
        line = [word for word in self._filling.words[slot] if word.line == last.line]
        label = _LABEL.search(" ".join(word.text for word in line[: line.index(last) + 1]))
        return label[1].strip() if label else ""

    def _region_text(self, box: Box) -> str:
        """For a link on a picture or in a running header."""
        under = (r for r in self._page.regions if share_inside(r.box, box) > INSIDE)
        return next((text for region in under if (text := region.alt or region.text)), "")

    def _items(self, slot: Slot, words: Sequence[SlotWord]) -> Iterator[int | Element]:
        for word in words:
            yield from self._before.get(word.glyphs[0], ())
            yield from word.glyphs
            yield from self._after.get(word.glyphs[-1], ())
        yield from self._filling.graphics.get(slot, ())
        yield from self._last.get(slot, ())

    def marks(self) -> dict[int, Mark]:
        """Fills the slots, and gives the mark of each paint that is not decoration."""
        filling = self._filling
        marks = dict(filling.furniture)
        for slot in {**filling.graphics, **filling.words, **self._last}:
            mark, link, previous = None, None, -1
            for item in self._items(slot, filling.words.get(slot, ())):
                if isinstance(item, Element):
                    slot.kids.append(item)
                    mark = None
                    continue
                own = self._links.get(item)
                if mark is None or own is not link or item != previous + 1:
                    mark = Mark((own or slot).role.encode(), self._page.page)
                    if own and len(own.kids) == 1:  # only its annotation so far
                        slot.kids.append(own)
                    (own or slot).kids.append(mark)
                marks[item], link, previous = mark, own, item
        return marks
