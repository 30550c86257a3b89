"""Makes each box that can be ticked a word of its own, be it a character or a form's field."""

import re
from collections.abc import Sequence
from statistics import median

from msgspec.structs import replace

from layoutcli.geometry import Box, grown, share_inside
from layoutcli.results.structure import CHECKED, UNCHECKED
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
COVERED = 0.5  # share of a character that lies under a field
BRACKETS = {"[", "]", "(", ")"}
AROUND_FIELD = 4.0  # page units: so near lie the brackets that were printed for it
EDGE = 1.0  # page units

Field = tuple[Box, bool]  # its place on the displayed page, and whether it is ticked


def _between(box: Box, start: float, end: float) -> Box:
    _, top, _, bottom = box
    return start, top, end, bottom


def _pieces(word: Word) -> list[Word]:
    """A box is taken to be as wide as its type, and the other letters to share what is left."""
    if OVERPRINTED.fullmatch(word.text) and word.width < ONE_BOX * word.size:
        return [replace(word, text=CHECKED)]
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
        pieces.append(replace(word, text=text, box=box, body=body))
        start = end
    return pieces if len(pieces) > 1 else [word]


def _is_printed_for(word: Word, field: Box) -> bool:
    reach = grown(field, AROUND_FIELD) if word.text in BRACKETS else field
    return share_inside(word.box, reach) >= COVERED


def _with_fields(words: Sequence[Word], fields: Sequence[Field]) -> tuple[Word, ...]:
    """A field's box replaces the one printed under it, and the mark that it draws."""
    size, turn = median(word.size for word in words), words[len(words) // 2].turn
    kept = [
        word
        for word in words
        if len(word.text) > 1 or not any(_is_printed_for(word, box) for box, _ in fields)
    ]
    states = dict(sorted(fields))  # of two in one place, a ticked one shows
    boxes = [
        Word(CHECKED if on else UNCHECKED, box, box, size, turn=turn) for box, on in states.items()
    ]
    return *kept, *boxes


def with_tick_boxes(words: tuple[Word, ...], fields: Sequence[Field]) -> tuple[Word, ...]:
    if ANY_BOX.search("".join([word.text for word in words])):
        words = tuple(piece for word in words for piece in _pieces(word))
    return _with_fields(words, fields) if words and fields else words


def without_edges_of(fields: Sequence[Field], rules: tuple[Box, ...]) -> tuple[Box, ...]:
    """A field's border would part the cell that it lies in."""
    for box, _ in fields:
        left, top, right, bottom = grown(box, EDGE)
        rules = tuple(
            (x0, y0, x1, y1)
            for x0, y0, x1, y1 in rules
            if x0 < left or y0 < top or x1 > right or y1 > bottom
        )
    return rules
