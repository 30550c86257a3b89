"""Harder versions of a case: what the labelled sets have too little of, scans and gross misses."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations

from msgspec import structs

from layoutcli.geometry import Box, gap, iou, share_inside, top_then_left, union, x_overlap
from layoutcli.labels import CONTAINERS
from layoutcli.models.detection import Detection
from layoutcli.regions.judge.scene import TEXT_LABELS
from layoutcli.text.lexicon import CAPTION, YEAR, list_marker
from layoutcli.text.lines import lines_of, runs_of
from layoutcli.text.page_content import Content
from layoutcli.text.words import Word
from models.judge.cases import Case

SIZE_NOISE = 0.04  # OCR measures the size of type so roughly
LOST = 0.25  # share of the regions that a variant spoils
INSIDE = 0.6  # share of a box that lies in a region
NEXT_TO = 40  # points between two tables that a detector may take for one
MOST_CELLS = 120
# What detectors take these labels for.
MISTAKEN = {
    "code": ("text",),
    "document_index": ("list_item", "text"),
    "title": ("section_header",),
    "footnote": ("text", "list_item", "page_footer"),
    "caption": ("text", "section_header"),
    "list_item": ("text",),
}
IN_LINES = ("code", "document_index")
TABLES = ("table", "document_index")


def _as_recognised(case: Case, dice: random.Random) -> Case:
    """With no more than OCR gives: no typefaces, rough sizes, and no drawings."""
    words = tuple(
        structs.replace(
            word,
            bold=False,
            italic=False,
            fixed_pitch=False,
            mathematical=False,
            size=word.size * random.Random(word.body[1]).gauss(1, SIZE_NOISE),
        )
        for word in case.content.words
    )
    page = (0, 0, *case.frame.size)
    return replace(case, content=Content(words, "ocr", (page,), rules=case.content.rules))


def _without_words(case: Case, dice: random.Random) -> Case:
    images = dice.choice([(), ((0.0, 0.0, *case.frame.size),)])  # an image file, or a scanned PDF
    return replace(case, content=Content(images=images))


def _without_words_in(case: Case, boxes: list[Box]) -> Content:
    words = [w for w in case.content.words if all(share_inside(w.box, b) < INSIDE for b in boxes)]
    return replace(case.content, words=tuple(words))


def _with_text_as_outlines(case: Case, dice: random.Random) -> Case:
    """Some regions have no words, as when their letters are drawn."""
    drawn = [box for _, box in case.truth if dice.random() < LOST]
    return replace(case, content=_without_words_in(case, drawn))


def _with_images_of_tables(case: Case, dice: random.Random) -> Case:
    """Its tables and formulas were pasted in as images."""
    pasted = [box for label, box in case.truth if label in ("table", "formula")]

    def outside(things: tuple[Box, ...]) -> tuple[Box, ...]:
        return tuple(thing for thing in things if all(gap(thing, box) > 0 for box in pasted))

    content = _without_words_in(case, pasted)
    images = (*content.images, *pasted)
    rules, drawings = outside(content.rules), outside(content.drawings)
    return replace(case, content=replace(content, images=images, rules=rules, drawings=drawings))


def _outside(case: Case, boxes: list[Box]) -> tuple[Detection, ...]:
    return tuple(d for d in case.detections if all(share_inside(d.box, b) < INSIDE for b in boxes))


def _with_regions_missed(case: Case, dice: random.Random) -> Case:
    missed = [box for _, box in case.truth if dice.random() < LOST]
    return replace(case, detections=_outside(case, missed))


def _with_nothing_detected(case: Case, dice: random.Random) -> Case:
    return replace(case, detections=())


def _cells(words: list[Word]) -> list[Box]:
    """The boxes around lines of several words that stand close under one another."""
    piles: list[Box] = []
    for run in sorted(runs_of(words), key=top_then_left)[:MOST_CELLS]:
        over = [
            box
            for box in piles
            if x_overlap(box, run.box) > 0 and gap(box, run.box) < LOST * run.size
        ]
        if run.word_count > 2 or over:
            piles = [box for box in piles if box not in over] + [union([run.box, *over])]
    return piles


def _with_table_misread(case: Case, dice: random.Random) -> Case:
    """One table is missed, cut short, parted in two, taken for a picture, or joined to another."""
    tables = [box for label, box in case.truth if label in TABLES]
    left, top, right, bottom = table = dice.choice(tables)
    x, y = (
        left + dice.uniform(0.1, 0.4) * (right - left),
        top + dice.uniform(0.1, 0.4) * (bottom - top),
    )
    pairs = [pair for pair in combinations(tables, 2) if gap(*pair) < NEXT_TO]
    misreadings: list[list[tuple[str, Box]]] = [
        [],
        [],
        [("picture", table)],
        [("text", table)],
        [("table", (x, top, right, bottom))],
        [("table", (left, y, right, bottom))],
        [("table", (left, top, right, bottom + top - y))],
        [("table", (left, top, right, y)), ("table", (left, y, right, bottom))],
        *[[("table", union(pair))] for pair in pairs[:1] * 4],
    ]
    wrong = dice.choice(misreadings)
    spoilt = union([table, *(box for _, box in wrong)])
    kept = [
        found
        for found in case.detections
        if found.label not in TABLES
        or max(iou(found.box, table), share_inside(found.box, spoilt)) < LOST
    ]
    if not wrong and dice.random() > LOST:  # its cells were taken for paragraphs
        own = [word for word in case.content.words if share_inside(word.box, table) > INSIDE]
        wrong = [("text", box) for box in _cells(own) if dice.random() > LOST]
    made = [Detection(label, 0.5, box, certainty=dice.uniform(0, 1)) for label, box in wrong]
    return replace(case, detections=(*kept, *made))


def _misread(
    case: Case, dice: random.Random, spoilt: list[Box], wrong: list[tuple[str, Box]]
) -> Case:
    """With these detections in place of all those in the `spoilt` boxes."""
    certainty = dice.uniform(0, 1.1)
    made = [
        Detection(label, 0.5, box, certainty=dice.gauss(certainty, 0.1)) for label, box in wrong
    ]
    return replace(case, detections=(*_outside(case, spoilt), *made))


def _is_plain(label: str, words: list[Word]) -> bool:
    """Whether the words alone show that label. People label numbered paragraphs either way."""
    if label == "list_item" and words:
        marker = list_marker(words[0].text)
        return (
            marker.kind in ("bullet", "key")
            if marker
            else any(YEAR.match(w.text.strip("(")) for w in words)
        )
    return bool(words) and (
        label != "caption" or bool(CAPTION.match(" ".join(w.text for w in words)))
    )


def _with_label_mistaken(case: Case, dice: random.Random) -> Case:
    """All regions of one label have another, as pixels alone suggest. Some come line by line."""
    present = {label for label, _ in case.truth}
    label = dice.choices(
        [*MISTAKEN], [(name in present) * (1 + 4 * (name in IN_LINES)) for name in MISTAKEN]
    )[0]
    taken_for, spoilt, wrong = dice.choice(MISTAKEN[label]), [], []
    for box in (box for own, box in case.truth if own == label):
        words = [word for word in case.content.words if share_inside(word.box, box) > INSIDE]
        if _is_plain(label, words):
            is_in_lines = label in IN_LINES and dice.random() < INSIDE
            spoilt.append(box)
            wrong += (
                [(taken_for, line.box) for line in lines_of(words)]
                if is_in_lines
                else [(taken_for, box)]
            )
    return _misread(case, dice, spoilt, wrong)


def _with_boxes_merged(case: Case, dice: random.Random) -> Case:
    """Some regions are boxed with the next one."""
    texts = [(label, box) for label, box in case.truth if label in TEXT_LABELS]
    wrong = [
        (label, union((box, other)))
        for (label, box), (_, other) in zip(texts[::2], texts[1::2], strict=False)
        if x_overlap(box, other) > 0 and gap(box, other) < LOST * NEXT_TO and dice.random() < INSIDE
    ]
    return _misread(case, dice, [box for _, box in wrong], wrong)


def _with_false_table(case: Case, dice: random.Random) -> Case:
    """A stretch of headings and paragraphs is taken for a table or a picture."""
    top = dice.uniform(0.1, 0.4) * case.frame.size[1]
    bottom = dice.uniform(0.6, 0.9) * case.frame.size[1]
    inner = [(label, box) for label, box in case.truth if top < box[1] < bottom]
    if not inner or any(label in CONTAINERS for label, _ in inner):
        return _with_nothing_detected(case, dice)
    whole = union(box for _, box in inner)
    return _misread(case, dice, [whole], [(dice.choice(["table", "table", "picture"]), whole)])


# Each with the share of the cases that get it.
VARIANTS: dict[Callable[[Case, random.Random], Case], float] = {
    _as_recognised: 0.1,
    _without_words: 0.12,
    _with_text_as_outlines: 0.02,
    _with_regions_missed: 0.06,
    _with_boxes_merged: 0.08,
    _with_false_table: 0.08,
    _with_nothing_detected: 0.08,
}


def variants_of(case: Case, dice: random.Random) -> Iterator[Case]:
    yield from (variant(case, dice) for variant, share in VARIANTS.items() if dice.random() < share)
    labels = MISTAKEN.keys() & dict(case.truth) if case.content.words else set()
    if labels and (labels.intersection(IN_LINES) or dice.random() < LOST * len(labels)):
        yield _with_label_mistaken(case, dice)
    if case.content.words and any(label in TABLES for label, _ in case.truth):
        is_image = dice.random() < LOST
        yield (_with_images_of_tables if is_image else _with_table_misread)(case, dice)
