"""Makes one word of a value that is written with a box for each character."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from msgspec import structs

from layoutcli.geometry import Box, share_inside, union
from layoutcli.pages.annotations import Widget
from layoutcli.text.page_content import Content
from layoutcli.text.words import Word

# Lengths are in ems.
WIDEST_BOX = 2.4
TALLEST_BOX = 3.2  # a longer rule is a table's
SAME_LINE = 0.2
SKIPPED = 1.6  # times the pitch: a box was left empty between two words
LONGEST_SKIP = 2.3  # likewise: anything further off is another value
FEWEST = 4  # characters, in boxes that are only drawn
SCALE = "01234567"  # such numbers in boxes are answers to choose from
INSIDE = 0.6


def _centre(word: Word) -> float:
    return (word.left + word.right) / 2


def _joined(characters: Sequence[Word], text: str) -> Word:
    return structs.replace(
        characters[0],
        text=text,
        box=union(word.box for word in characters),
        body=union(word.body for word in characters),
        numbers=tuple(number for word in characters for number in word.numbers),
    )


def _in_widgets(
    characters: Sequence[Word], widgets: Sequence[Widget]
) -> Iterator[tuple[list[Word], str]]:
    for widget in widgets:
        if widget.kind == "text" and len(widget.value) > 1:
            own = sorted(
                (w for w in characters if share_inside(w.box, widget.box) > INSIDE), key=_centre
            )
            if [word.text for word in own] == list("".join(widget.value.split())) and own:
                yield own, " ".join(widget.value.split())


def _rows(characters: Sequence[Word]) -> Iterator[list[Word]]:
    """Characters that follow one another closely on a baseline."""
    lines: list[list[Word]] = []
    for word in sorted(characters, key=lambda word: word.body[3]):
        if not lines or word.body[3] - lines[-1][0].body[3] > SAME_LINE * word.size:
            lines.append([])
        lines[-1].append(word)
    for alike in (line for line in lines if len(line) >= FEWEST):
        row: list[Word] = []
        for word in sorted(alike, key=_centre):
            if row and _centre(word) - _centre(row[-1]) > LONGEST_SKIP * WIDEST_BOX * word.size:
                yield row
                row = []
            row.append(word)
        yield row


def _is_framed(row: Sequence[Word], rules: Sequence[Box], pitch: float) -> bool:
    """Whether the row has a rule over it and one under it, which begin where it does."""
    first, last = row[0], row[-1]
    heights = [
        y0
        for x0, y0, x1, y1 in rules
        if y0 == y1 and 0 < first.left - x0 < pitch and x1 > last.right
    ]
    is_roofed = any(0 < first.top - y < first.size for y in heights)
    return is_roofed and any(0 < y - first.bottom < first.size for y in heights)


def _in_drawn_boxes(
    row: Sequence[Word], rules: Sequence[Box], is_scan: bool
) -> Iterator[tuple[list[Word], str]]:
    size, (_, top, _, bottom) = row[0].size, row[0].body
    walls = [
        x
        for x, y0, _, y1 in rules
        if 0 < y1 - y0 < TALLEST_BOX * size and y0 < bottom + size / 2 and y1 > top
    ]
    pitch = median(_centre(after) - _centre(before) for before, after in pairwise(row))
    if pitch > WIDEST_BOX * size:
        return
    is_framed = is_scan and _is_framed(row, rules, pitch)  # a scan's rules lack the short ones
    combs, texts = [[row[0]]], [row[0].text]
    for before, word in pairwise(row):
        step = (_centre(word) - _centre(before)) / (pitch or 1)
        is_walled = is_framed or any(before.right < x < word.left for x in walls)
        if step < LONGEST_SKIP and is_walled:
            combs[-1].append(word)
            texts[-1] += " " * (step > SKIPPED) + word.text
        else:
            combs.append([word])
            texts.append(word.text)
    for comb, text in zip(combs, texts, strict=True):
        if len(comb) >= FEWEST and text not in SCALE and text not in "ABCDEFG":
            yield comb, text


def with_combs_whole(content: Content, rules: Callable[[], Sequence[Box]]) -> Content:
    """`rules` is called only for a page that may have a comb: on a scan it is slow."""
    characters = [
        word
        for word in content.words
        if len(word.text) == 1 and (word.text.isalnum() or word.text in "-./") and not word.turn
    ]
    combs = list(_in_widgets(characters, content.widgets))
    taken = {word for comb, _ in combs for word in comb}
    for row in _rows([word for word in characters if word not in taken]):
        if len(row) >= FEWEST:
            combs += _in_drawn_boxes(row, rules(), content.text_layer != "native")
    if not combs:
        return content
    whole = {comb[0]: _joined(comb, text) for comb, text in combs}
    gone = {word for comb, _ in combs for word in comb[1:]}
    words = tuple(whole.get(word, word) for word in content.words if word not in gone)
    return replace(content, words=words)
