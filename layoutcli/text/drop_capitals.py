"""Drop capitals: a large first letter that stands beside several lines."""

import numpy as np
from msgspec.structs import replace

from layoutcli.arrays import Array
from layoutcli.geometry import union
from layoutcli.text.glyphs import usual
from layoutcli.text.words import Word

LARGER = 1.8  # times the size of its paragraph
REACH = 1.3  # ems of the paragraph, from the capital to its lines
LEVEL = 0.5  # ems between the tops of words on one line
SPACE = 0.15  # ems by which a first line begins later when the capital is a word of its own
WORDS_ALONE = frozenset("AIOYEÀÉАВИКОСУЯ")
QUOTES = "\"'“‘«„¿¡"
MOST = 40  # on a page


def _stands_alone(letter: str, first: Word, second: Word, words: list[Word], spaced: bool) -> bool:
    """Whether it is a word, as in "A cheaper": by a space in the file, the page's other words, or the gap."""
    if letter not in WORDS_ALONE:
        return False
    known = {word.text.lower().strip(".,;:") for word in words if word is not first}
    rest = first.text.lower().strip(".,;:")
    if letter.lower() + rest in known:
        return False
    return spaced or rest in known or first.left - second.left > SPACE * first.size


def with_drop_capitals_joined(words: list[Word], sizes: Array, is_spaced: Array) -> list[Word]:
    """Each becomes part of its first word, or a word of the first line.

    For each word, `sizes` has its size and `is_spaced` whether the file has a space after it.
    """
    large = (sizes > LARGER * usual(sizes)).nonzero()[0].tolist()
    capitals = [
        at for at in large if len(letter := words[at].text.lstrip(QUOTES)) == 1 and letter.isupper()
    ]
    if not capitals:
        return words
    result: list[Word | None] = list(words)
    left, top, _, bottom = np.array([word.body for word in words]).T
    for at in capitals[:MOST]:
        capital, middle = words[at], (top + bottom) / 2
        near = np.abs(left - capital.right) < REACH * sizes
        near &= (middle > capital.top) & (middle < capital.bottom) & (LARGER * sizes < capital.size)
        beside = np.flatnonzero(near)
        if capital.turn or len(beside) < 2:
            continue
        on_first = top[beside] < top[beside].min() + LEVEL * sizes[beside]
        if on_first.all():
            continue
        head, below = (
            min(rows, key=left.__getitem__) for rows in (beside[on_first], beside[~on_first])
        )
        first = words[head]
        _, line_top, line_end, line_bottom = first.body
        goes_on = first.text[0].islower() or first.text.isupper() or first.text[0] in "'’"
        letter = capital.text[-1]
        if goes_on and not _stands_alone(letter, first, words[below], words, is_spaced[at]):
            box, body = (
                union((capital.box, first.box)),
                (capital.left, line_top, line_end, line_bottom),
            )
            text, numbers = capital.text + first.text, capital.numbers + first.numbers
            result[head] = replace(first, text=text, box=box, body=body, numbers=numbers)
            result[at] = None
        elif letter in WORDS_ALONE:
            body = capital.left, line_top, capital.right, line_bottom
            result[at] = replace(capital, body=body, size=first.size)
    return [word for word in result if word]
