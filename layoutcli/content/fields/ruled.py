"""Fields of a ruled form: a value in a box with its label, or on a line over it."""

from collections.abc import Iterator, Sequence

from layoutcli.content.fields.cues import LARGER
from layoutcli.content.fields.phrases import PagePhrase, Pair, PhraseIndex, middle
from layoutcli.content.fields.values import (
    TOUCHING,
    UNDER,
    is_free_value,
    stands_out,
)
from layoutcli.geometry import x_overlap

# Lengths are in ems.
TALLEST_BOX = 12.0
WIDEST_BOX = 70.0
VALUE_LINES = 7  # at most
BOXED_LABEL_WORDS = 16  # at most: on a form, a label may say how to fill it in


def _hangs_from_a_rule(phrase: PagePhrase, page: PhraseIndex) -> bool:
    x, y = middle(phrase.box)
    return bool(page.rules.horizontal(phrase.top - TOUCHING * phrase.size, y, x))


def _in_its_box(label: PagePhrase, page: PhraseIndex) -> list[PagePhrase]:
    """What lies under the label, down to the next rule and across to a wall or the next label."""
    (x, y), size = middle(label.box), label.size
    under_start = page.rules.horizontal(y, y + TALLEST_BOX * size, label.left + size / 4)
    floors = [
        floor
        for floor in page.rules.horizontal(y, y + TALLEST_BOX * size, x)
        if floor in under_start
    ]
    if not floors:
        return []
    left, right = label.left - WIDEST_BOX * size, label.right + WIDEST_BOX * size
    heights = y, (label.bottom + floors[0]) / 2  # a scan's wall is broken where letters touch it
    before = [wall for at in heights for wall in page.rules.vertical(left, label.left + size, at)]
    after = [wall for at in heights for wall in page.rules.vertical(label.right, right, at)]
    if not page.rules.vertical(left, right, y):
        return []
    after += [other.left for other in page.right_of(label.box) if other.has_type_of(label)]
    before += [label.left - size for _ in page.left_of(label.box)[:1]]
    left, right = max(before, default=left), min(after, default=right)
    inside = page.between(y + size / 3, floors[0])
    return [phrase for phrase in inside if left < middle(phrase.box)[0] < right]


def _as_lines(phrases: Sequence[PagePhrase]) -> tuple[PagePhrase, ...]:
    """In reading order, given from the top."""
    rows: list[list[PagePhrase]] = []
    for phrase in phrases:
        if not rows or middle(phrase.box)[1] > rows[-1][0].bottom:
            rows.append([])
        rows[-1].append(phrase)
    return tuple(phrase for row in rows for phrase in sorted(row, key=lambda each: each.left))


def boxed(page: PhraseIndex, taken: set[PagePhrase]) -> Iterator[Pair]:
    """A label at the top of a ruled box, and in other type what was filled in under it."""
    for label in page.phrases:
        if label in taken or label.is_prose or not _hangs_from_a_rule(label, page):
            continue
        if not label.begins_as_label or label.word_count > BOXED_LABEL_WORDS or label.datum:
            continue
        value = _in_its_box(label, page)
        if not 0 < len(value) <= VALUE_LINES or not all(is_free_value(v, taken) for v in value):
            continue
        is_filled_in = all(line.size > LARGER * label.size for line in value)
        is_filled_in &= not value[0].is_bold or value[0].datum is not None  # else it is a title
        is_set_off = label.has_colon or all(stands_out(label, line) for line in value)
        is_datum = len(value) == 1 and value[0].datum is not None
        is_printed = label.has_colon and not is_datum and value[0].size < label.size / LARGER
        if is_filled_in or (label.is_named and (is_set_off or is_datum) and not is_printed):
            yield Pair(label, _as_lines(value), "box", is_sure=True)


def captioned(page: PhraseIndex, taken: set[PagePhrase]) -> Iterator[Pair]:
    """A value that is written on a line, with its label in smaller type under the line.

    The label could as well head the next value. So the lines are read from the top, where a form
    of this kind begins with a value that has no label over it.
    """
    captions: set[PagePhrase] = set()
    for value in page.phrases:
        if value.is_prose:
            continue
        (x, y), size = middle(value.box), value.size
        if not page.rules.horizontal(y, value.bottom + TOUCHING * size, x):
            continue
        label = page.under(value.box, UNDER * size)
        if not label or size < LARGER * label.size or not is_free_value(value, taken):
            continue
        if label in taken or label.has_colon or not label.may_be_label:
            continue
        if any(other.datum for other in page.level_with(label.box)):
            continue  # the next row of a table
        ceilings = page.rules.horizontal(y - TALLEST_BOX * size, value.top, x)
        band = page.between(max([value.top - 2 * UNDER * size, *ceilings]), y + size / 2)
        is_headed = any(o.has_type_of(label) and o not in captions and o.left < x for o in band)
        if not _hangs_from_a_rule(label, page) or is_headed or value.is_bold:
            continue
        captions.update(page.level_with(label.box))
        is_whole = all(
            -x_overlap(o.box, value.box) > 2 * size
            for o in page.level_with(value.box)
            if o is not value and o.has_type_of(value)
        )
        is_boxed = page.rules.vertical(
            value.left - WIDEST_BOX * size, value.right + WIDEST_BOX * size, value.top - size / 3
        )
        if is_whole and not is_boxed:
            yield Pair(label, (value,), "caption", is_sure=label.topic is not None)
    taken.update(captions)
