"""Finds the boxes on a page that may be there to be ticked: characters, widgets and squares."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np
from msgspec import structs

from layoutcli.geometry import Box, Placed, area, grown, share_inside, y_overlap
from layoutcli.pages.annotations import Widget
from layoutcli.pages.frame import as_rows
from layoutcli.pages.ink import Ink
from layoutcli.regions.checkboxes import pixels
from layoutcli.results.structure import CHECKED, UNCHECKED
from layoutcli.text.lexicon import FONT_SYMBOL, PRIVATE_USE
from layoutcli.text.lines import type_size
from layoutcli.text.page_content import Content
from layoutcli.text.scripts import CJK
from layoutcli.text.words import Word

# For character classes. Squares also serve as bullets, as operators and to end a proof.
TICKED = f"{CHECKED}☑"
BALLOT_BOXES = f"{UNCHECKED}{TICKED}"
SQUARES = "□◻▢❏❐❑❒"
FILLED = "■"  # a bullet, but among empty squares the chosen one
ANY_BOX = re.compile(f"[{BALLOT_BOXES}{SQUARES}]")
MARKS = "✓✔✗✘✕✖×xX√"  # what is set in a box to tick it
# Forms often have no space between a box and its word.
GLUED = re.compile(f"[{BALLOT_BOXES}]|^[{SQUARES}{FILLED}]\\w")
BOX_PIECE = re.compile(f"[{BALLOT_BOXES}{SQUARES}{FILLED}]")
PIECE = re.compile(f"{BOX_PIECE.pattern}|[^{BALLOT_BOXES}{SQUARES}{FILLED}]+")
OVERPRINTED = re.compile(f"[{UNCHECKED}{SQUARES}][{MARKS}]|[{MARKS}][{UNCHECKED}{SQUARES}]")
ONE_BOX = 1.1  # ems
COVERED = 0.5  # share of a character that lies under a widget
BRACKETS = {"[", "]", "(", ")"}
AROUND_WIDGET = 4.0  # page units: so near lie the brackets that were printed for it
EDGE = 1.0  # page units
MARK = re.compile(f"[{MARKS}{FILLED}●•{PRIVATE_USE}]")
SMALLEST, LARGEST = 4.5, 26.0  # page units
SQUARE = 0.85  # the least ratio of a box's sides
MOST = 400  # more are the markers of a plot, or the cells of a grid
SAME_BOX, IN_BOX = 0.5, 0.25  # the share of a box, or of a mark, that lies in a box
BESIDE = 3  # times its side: the furthest that a box lies from its words
MISREAD = 2  # characters at most, that OCR makes of a box


@dataclass(frozen=True, eq=False)
class Tick(Placed):
    box: Box
    is_ticked: bool
    is_plain: bool  # else it may as well be a bullet or an icon
    words: tuple[Word, ...]  # the character that it is, or the mark in it

    @property
    def body(self) -> Box:
        return self.box

    def as_word(self, beside: Word) -> Word:
        """A ballot box, whatever drew it, on the line of this word."""
        _, top, _, bottom = beside.body
        body = self.left, top, self.right, bottom
        return Word(CHECKED if self.is_ticked else UNCHECKED, self.box, body, beside.size)


# Boxes that the file names: each becomes a word before the page's regions are found.


def _between(box: Box, start: float, end: float) -> Box:
    _, top, _, bottom = box
    return start, top, end, bottom


def _pieces(word: Word) -> list[Word]:
    """A box is taken to be as wide as its type, and the other letters to share what is left."""
    if OVERPRINTED.fullmatch(word.text) and word.width < ONE_BOX * word.size:
        return [structs.replace(word, text=CHECKED)]
    if word.turn or not GLUED.search(word.text):
        return [word]
    boxes = len(BOX_PIECE.findall(word.text))
    letters = len(word.text) - boxes
    box_width = min(word.size, word.width / (boxes + letters / 2))
    letter_width = (word.width - boxes * box_width) / (letters or 1)
    pieces, start = [], word.left
    for text in PIECE.findall(word.text):
        end = start + (box_width if BOX_PIECE.match(text) else letter_width * len(text))
        box, body = _between(word.box, start, end), _between(word.body, start, end)
        pieces.append(structs.replace(word, text=text, box=box, body=body))
        start = end
    return pieces if len(pieces) > 1 else [word]


def _is_printed_for(word: Word, widget: Widget) -> bool:
    reach = grown(widget.box, AROUND_WIDGET) if word.text in BRACKETS else widget.box
    return share_inside(word.box, reach) >= COVERED


def _with_widgets(words: Sequence[Word], widgets: Sequence[Widget]) -> tuple[Word, ...]:
    """A widget's box replaces the one printed under it, and the mark that it draws."""
    size, turn = median(word.size for word in words), words[len(words) // 2].turn
    kept = [
        word
        for word in words
        if len(word.text) > 1 or not any(_is_printed_for(word, widget) for widget in widgets)
    ]
    # Of two in one place, a ticked one shows.
    states = dict(sorted((widget.box, widget.is_ticked) for widget in widgets))
    boxes = [
        Word(CHECKED if on else UNCHECKED, box, box, size, turn=turn) for box, on in states.items()
    ]
    return *kept, *boxes


def _without_edges_of(widgets: Sequence[Widget], rules: tuple[Box, ...]) -> tuple[Box, ...]:
    """A widget's border would part the cell that it lies in."""
    for widget in widgets:
        left, top, right, bottom = grown(widget.box, EDGE)
        rules = tuple(
            (x0, y0, x1, y1)
            for x0, y0, x1, y1 in rules
            if x0 < left or y0 < top or x1 > right or y1 > bottom
        )
    return rules


def with_boxes_as_words(content: Content) -> Content:
    """With a word of its own for each box that is a character or a form's widget."""
    if ANY_BOX.search("".join([word.text for word in content.words])):
        content = replace(content, words=tuple(p for word in content.words for p in _pieces(word)))
    widgets = [widget for widget in content.widgets if widget.kind in ("checkbox", "radio")]
    if not widgets or not content.words:
        return content
    words, rules = _with_widgets(content.words, widgets), _without_edges_of(widgets, content.rules)
    return replace(content, words=words, rules=rules)


# The state of each box, and boxes that only the page's ink shows.


def _is_square(box: Box) -> bool:
    left, top, right, bottom = box
    return SQUARE * (bottom - top) < right - left < (bottom - top) / SQUARE


def _is_drawn_over(box: Box, content: Content, ink: Ink) -> bool:
    """Whether a small drawing or image lies on the box, and leaves a mark in it."""
    left, _, right, _ = box
    around = grown(box, right - left)
    if not any(
        share_inside(drawn, around) > SAME_BOX and share_inside(drawn, box) > 0
        for drawn in (*content.drawings, *content.images)
    ):
        return False
    dark = pixels.dark_pixels(box, ink)
    return dark is not None and bool(pixels.has_mark(dark))


def _box_characters(
    boxes: list[Word], letters: list[Word], content: Content, ink: Ink
) -> Iterator[Tick]:
    """Of one character in one size. Whoever fills in a form may type or draw over an empty box."""
    if boxes[0].text in TICKED:
        yield from (Tick(word.box, True, True, (word,)) for word in boxes)
        return
    marks = [word for word in letters if MARK.match(word.text)]
    inked = pixels.inked_over([word.box for word in boxes], ink)
    for word, is_inked in zip(boxes, inked, strict=True):
        typed = [
            mark for mark in marks if mark is not word and share_inside(mark.box, word.box) > IN_BOX
        ]
        is_ticked = (
            bool(typed) or is_inked or (not any(inked) and _is_drawn_over(word.box, content, ink))
        )
        yield Tick(word.box, is_ticked, is_ticked or word.text in BALLOT_BOXES, (word, *typed))


def _symbols(alike: list[Word], ink: Ink) -> Iterator[Tick]:
    """Of one code of a symbol font, which means nothing: it is judged by its ink."""
    inked = pixels.inked_over([word.box for word in alike], ink)
    dark = pixels.dark_pixels(alike[inked.index(False)].box, ink)
    if dark is None or not pixels.is_outlined(dark) or not pixels.has_corners(dark):
        return
    if (is_ticked := pixels.has_mark(dark)) is not None:
        for word, is_inked in zip(alike, inked, strict=True):
            yield Tick(word.box, is_ticked or is_inked, is_inked, (word,))


def _characters(content: Content, ink: Ink) -> Iterator[Tick]:
    letters = [word for word in content.words if len(word.text) == 1]
    alike = defaultdict[tuple[str, int, int], list[Word]](list)
    for word in letters:
        if not word.text.isascii():
            alike[word.text, round(word.width), round(word.height)].append(word)
    boxes = [word for words in alike.values() if ANY_BOX.match(words[0].text) for word in words]
    for (text, _, _), words in alike.items():
        if max(len(boxes), len(words)) > MOST:
            continue
        if ANY_BOX.match(text):
            yield from _box_characters(words, letters, content, ink)
        elif text == FILLED:
            for word in words:
                if any(y_overlap(word.box, other.box) > word.height / 2 for other in boxes):
                    yield Tick(word.box, True, False, (word,))
        elif FONT_SYMBOL.match(text) and _is_square(words[0].box):
            yield from _symbols(words, ink)


def _drawn(box: Box, words: Sequence[Word], ink: Ink) -> Tick | None:
    dark = pixels.dark_pixels(box, ink)
    if dark is None or not pixels.is_outlined(dark):
        return None
    if marks := tuple(word for word in words if share_inside(word.box, box) > IN_BOX):
        is_marked = all(MARK.fullmatch(word.text) for word in marks)
        return Tick(box, True, True, marks) if is_marked and not dark.all() else None
    if (is_ticked := pixels.has_mark(dark)) is None:
        return None
    return Tick(box, is_ticked, not is_ticked and pixels.has_corners(dark), ())


def _squares_by_words(content: Content, tables: Sequence[Box]) -> list[tuple[Box, list[Word]]]:
    """With those words, the largest first. A chart has many squares, and ink is dear to look at."""
    squares = [
        (left, top, right, bottom)
        for left, top, right, bottom in content.drawings
        if SMALLEST < right - left < LARGEST and _is_square((left, top, right, bottom))
    ]
    if not 0 < len(squares) <= MOST:
        return []
    squares.sort(key=area, reverse=True)
    left, top, right, bottom = as_rows(squares).T[:, :, None]
    x0, y0, x1, y1 = as_rows([word.box for word in content.words]).T
    is_in_a_table = [
        [any(share_inside(box, table) > SAME_BOX for table in tables)] for box in squares
    ]
    reach = np.where(is_in_a_table, np.inf, BESIDE * (right - left))
    is_beside = (y0 < bottom) & (y1 > top) & (x0 < right + reach) & (x1 > left - reach)
    near = ([content.words[at] for at in flags.nonzero()[0]] for flags in is_beside)
    return [(box, words) for box, words in zip(squares, near, strict=True) if words]


def _scanned(content: Content, ink: Ink) -> Iterator[Tick]:
    """OCR reads a box as a letter or two, or as nothing. A square in a longer word is a letter."""
    if sum(bool(CJK.match(word.text)) for word in content.words) > len(content.words) / 4:
        return  # many of these characters are squares
    for box, is_marked in pixels.scanned_squares(ink, type_size(content.words)):
        read = tuple(word for word in content.words if share_inside(word.box, box) > 0)
        own = tuple(word for word in read if share_inside(word.box, box) > IN_BOX)
        is_letter = any(share_inside(box, w.box) > SAME_BOX for w in read if len(w.text) > MISREAD)
        is_written_in = any(len(w.text) > MISREAD or w.text in "123456789" for w in own)
        if not is_letter and not is_written_in:
            is_plain = not is_marked or any(MARK.fullmatch(word.text) for word in own)
            yield Tick(box, is_marked, is_plain, own)


def ticks_of(content: Content, ink: Ink, tables: Sequence[Box]) -> list[Tick]:
    """A drawn square counts if it stands beside a word, or in a row of one of these tables."""
    ticks = list(_characters(content, ink))
    if content.text_layer != "native":
        scanned = list(_scanned(content, ink))
        read = {word for tick in scanned for word in tick.words}
        ticks = scanned + [tick for tick in ticks if read.isdisjoint(tick.words)]
    if len(ticks) > MOST:
        return []
    for box, words in _squares_by_words(content, tables):
        is_new = all(share_inside(box, grown(tick.box, 1)) < SAME_BOX for tick in ticks)
        if is_new and (drawn := _drawn(box, words, ink)):
            ticks = [tick for tick in ticks if share_inside(tick.box, box) < SAME_BOX] + [drawn]
    return ticks
