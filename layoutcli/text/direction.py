"""From the order in which characters stand to the order in which they are read."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise

from layoutcli.text.scripts import RIGHT_TO_LEFT

OPENING, CLOSING = "([{«‹", ")]}»›"
MIRRORED = str.maketrans(OPENING + CLOSING, CLOSING + OPENING)
_BOUNDARY = "\u05ff"  # unassigned, and right-to-left: ends a left-to-right run
_LIGATURES = {unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB1D, 0xFEFD)}
# Punctuation at the edges of a number or a Latin word belongs to the sentence around it.
_EDGES = re.compile(r"([^\w$€£₪#@+\-]*)(.*?)([^\w%‰°+#]*)", re.DOTALL)


def direction_of(text: str) -> bool | None:
    """True for left-to-right text and numbers, False for right-to-left, None for punctuation."""
    if RIGHT_TO_LEFT.search(text):
        return False
    return True if any(letter.isalnum() for letter in text) else None


def _from_the_right(items: Sequence[str], runs_forward: Callable[[str], bool | None]) -> list[str]:
    """Items that stand left to right, in right-to-left reading order.

    Runs of left-to-right items keep their order, with the neutral ones (None) inside them.
    """
    directions = [runs_forward(item) for item in items]
    strong = [index for index, direction in enumerate(directions) if direction is not None]
    forward = {index for index in strong if directions[index]}
    for a, b in pairwise(strong):
        if directions[a] and directions[b]:
            forward.update(range(a, b))
    runs = [
        (key, [items[i] for i in run])
        for key, run in groupby(range(len(items)), forward.__contains__)
    ]
    return [
        item for is_forward, run in reversed(runs) for item in (run if is_forward else run[::-1])
    ]


def _mirrored(items: Sequence[str]) -> list[str]:
    """Brackets that will be read from the right open with the shape that elsewhere closes."""
    directions = [direction_of(item) for item in items]
    result = list(items)
    for at, item in enumerate(items):
        if directions[at] is None:
            before = next((d for d in reversed(directions[:at]) if d is not None), False)
            after = next((d for d in directions[at:] if d is not None), False)
            result[at] = item if before and after else item.translate(MIRRORED)
    return result


def shaped_brackets(letters: list[str], breaks: Sequence[bool]) -> list[str]:
    """A line, left to right, with each bracket as it looks: facing the text that it encloses.

    Fonts name a mirrored bracket by its shape or by its meaning, and PDFium mirrors some again.
    """

    def hold(at: int, joint: int) -> int:
        if not 0 <= at < len(letters) or breaks[joint]:
            return 0
        return 2 if letters[at][0].isalnum() else 1

    places = [at for at, letter in enumerate(letters) if letter in OPENING or letter in CLOSING]
    result, depth = list(letters), 0
    for at in places:
        kind = (OPENING + CLOSING).index(letters[at]) % len(OPENING)
        left, right = hold(at - 1, at - 1), hold(at + 1, at)
        opens = right > left if right != left else not depth and at != places[-1]
        depth = depth + 1 if opens else max(0, depth - 1)
        result[at] = (OPENING if opens else CLOSING)[kind]
    return result


def _ligature_order(letters: str) -> str:
    """PDFium reverses the letters of one glyph, unless it spelt them out from a ligature itself."""
    spelt_out = letters in _LIGATURES and letters[::-1] not in _LIGATURES
    return letters if spelt_out or not RIGHT_TO_LEFT.search(letters) else letters[::-1]


def logical_word(letters: Sequence[str], places: Sequence[object]) -> str:
    """From its letters, left to right. Those of one glyph have one place."""
    glyphs = []
    for _, run in groupby(zip(letters, places, strict=True), lambda pair: pair[1]):
        parts = [letter for letter, _ in run]
        marks = "".join(part[1:] for part in parts)
        glyphs.append(_ligature_order("".join(part[0] for part in parts)) + marks)
    return "".join(_from_the_right(_mirrored(glyphs), direction_of))


def _pieces(word: str) -> list[str]:
    edges = _EDGES.fullmatch(word)
    if edges is None or RIGHT_TO_LEFT.search(word):
        return [word]
    before, core, after = edges.groups()
    for opening, closing in zip(OPENING, CLOSING, strict=True):
        if after.startswith(closing) and opening in core:  # "f(x)"
            core, after = core + closing, after[1:]
        elif after.startswith(closing) and before.endswith(opening):  # "(PDF)"
            before, core, after = before[:-1], opening + core + closing, after[1:]
    return [*before, core, *after]


def right_to_left_line(words: Sequence[str]) -> str:
    """From its words, left to right. Those without right-to-left letters are as they look."""
    items: list[str] = []
    follows_latin = False
    for word in words:
        is_number = direction_of(word) and not any(map(str.isalpha, word))
        # Numbers are read one after another from the right, unless they go on from a Latin word.
        apart = not follows_latin
        items += [_BOUNDARY if apart else "", " ", *_pieces(word)]
        if not is_number and direction_of(word) is not None:
            follows_latin = bool(direction_of(word))
    items = [item for item in items if item]
    return "".join(_from_the_right(_mirrored(items), direction_of)).replace(_BOUNDARY, "").strip()


def left_to_right_line(words: Sequence[str]) -> str:
    """With its runs of right-to-left words turned round."""

    def is_backward(word: str) -> bool | None:
        if RIGHT_TO_LEFT.search(word):
            return True
        return False if any(map(str.isalpha, word)) else None

    return " ".join(_from_the_right(words[::-1], is_backward))
