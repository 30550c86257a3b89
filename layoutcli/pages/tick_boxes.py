"""Makes each box that can be ticked a word of its own, be it a character or a form's field."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from layoutcli.geometry import Box, share_inside
from layoutcli.pages.content import Word
from layoutcli.results.structure import CHECKED, UNCHECKED

# For character classes. Squares also serve as bullets, as operators and to end a proof.
TICKED = f"{CHECKED}☑"
BALLOT_BOXES = f"{UNCHECKED}{TICKED}"
SQUARES = "□◻▢❏❐❑❒"
ANY_BOX = re.compile(f"[{BALLOT_BOXES}{SQUARES}]")
# Forms often have no space between a box and its word.
GLUED = re.compile(f"[{BALLOT_BOXES}]|^[{SQUARES}]\\w")
PIECE = re.compile(f"{ANY_BOX.pattern}|[^{BALLOT_BOXES}{SQUARES}]+")
UNDER_FIELD = 0.5  # share of a character

Field = tuple[Box, bool]  # its place on the displayed page, and whether it is ticked


def _between(box: Box, start: float, end: float) -> Box:
    _, top, _, bottom = box
    return start, top, end, bottom


def _pieces(word: Word) -> list[Word]:
    """A box is taken to be as wide as its type, and the other letters to share what is left."""
    if word.turn or not GLUED.search(word.text):
        return [word]
    boxes = len(ANY_BOX.findall(word.text))
    letters = len(word.text) - boxes
    box_width = min(word.size, word.width / (boxes + letters / 2))
    letter_width = (word.width - boxes * box_width) / (letters or 1)
    pieces, start = [], word.left
    for text in PIECE.findall(word.text):
        end = start + (box_width if ANY_BOX.match(text) else letter_width * len(text))
        box, body = _between(word.box, start, end), _between(word.body, start, end)
        pieces.append(replace(word, text=text, box=box, body=body))
        start = end
    return pieces if len(pieces) > 1 else [word]


def _with_fields(words: Sequence[Word], fields: Sequence[Field]) -> tuple[Word, ...]:
    """A field's box replaces the one printed under it, and the mark that it draws."""
    size, turn = median(word.size for word in words), words[len(words) // 2].turn
    kept = [
        word
        for word in words
        if len(word.text) > 1 or all(share_inside(word.box, box) < UNDER_FIELD for box, _ in fields)
    ]
    boxes = [Word(CHECKED if on else UNCHECKED, box, box, size, turn=turn) for box, on in fields]
    return *kept, *boxes


def with_tick_boxes(words: tuple[Word, ...], fields: Sequence[Field]) -> tuple[Word, ...]:
    if ANY_BOX.search("".join([word.text for word in words])):
        words = tuple(piece for word in words for piece in _pieces(word))
    return _with_fields(words, fields) if words and fields else words
