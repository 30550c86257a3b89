"""A listing's text as it was typed: with its indentation, its alignment and its empty lines."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from layoutcli.text.lines import Line, upright
from layoutcli.text.words import Word

USUAL_PITCH, PROPORTIONAL_PITCH = 0.6, 0.4  # ems to a column
PITCHES = 0.4, 0.75
MOST_EMPTY_LINES = 2
WIDEST_LEADING = 1.5  # ems from line to line: a longer step holds an empty line


def _middle(word: Word) -> float:
    left, _, right, _ = upright(word.body, word.turn)
    return (left + right) / 2


def _pitch(lines: Sequence[Line], size: float) -> float:
    """The width of a character, given that most neighbouring words are one space apart."""
    steps = (
        (_middle(b) - _middle(a)) / ((len(a.text) + len(b.text)) / 2 + 1)
        for line in lines
        for a, b in pairwise(line.words)
    )
    likely = [step for step in steps if min(PITCHES) < step / size < max(PITCHES)]
    return median_low(likely) if likely else USUAL_PITCH * size


def _in_columns(lines: Sequence[Line], pitch: float) -> list[str]:
    def start(word: Word) -> float:
        return _middle(word) - len(word.text) * pitch / 2

    margin, texts = min(start(line.words[0]) for line in lines), []
    for line in lines:
        text = " " * round((start(line.words[0]) - margin) / pitch) + line.words[0].text
        for before, word in pairwise(line.words):
            spaces = round((start(word) - start(before)) / pitch) - len(before.text)
            text += " " * max(1, spaces) + word.text
        texts.append(text)
    return texts


def as_typed(lines: Sequence[Line]) -> str:
    size = median_low(line.size for line in lines)
    words = [word for line in lines for word in line.words]
    if sum(word.fixed_pitch for word in words) > len(words) / 2:
        texts = _in_columns(lines, _pitch(lines, size))
    else:
        margin, pitch = min(line.left for line in lines), PROPORTIONAL_PITCH * size
        texts = [" " * round((line.left - margin) / pitch) + line.text() for line in lines]
    steps = [lower.bottom - upper.bottom for upper, lower in pairwise(lines)]
    leading = max(size, min([*steps, WIDEST_LEADING * size]))
    breaks = [min(max(1, round(step / leading)), 1 + MOST_EMPTY_LINES) for step in steps]
    return "".join("\n" * count + text for count, text in zip([0, *breaks], texts, strict=True))
