"""Fields in a row of labels over a row of values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from layoutcli.content.fields.phrases import PagePhrase, Pair, PhraseIndex, middle
from layoutcli.content.fields.values import (
    FAR,
    UNDER,
    has_datum_beside,
    has_label,
    is_free_value,
    stands_out,
    with_further_lines,
)
from layoutcli.content.fields.wording import ITEM_COLUMNS, terms
from layoutcli.geometry import union, x_overlap


def _rows_of_labels(page: PhraseIndex, taken: set[PagePhrase]) -> Iterator[list[PagePhrase]]:
    """Neighbours on one line that are set alike, of which two are named as labels."""
    seen: set[PagePhrase] = set()
    for first in page.phrases:
        if first in seen or not first.is_named:
            continue
        line = page.level_with(first.box)
        alike = {p for p in line if p.may_be_label and p.has_type_of(first) and p not in taken}
        seen |= alike
        alike = {p for p in alike if not p.text[0].isdigit() and not has_datum_beside(p, page)}
        for is_alike, group in groupby(line, alike.__contains__):
            row = list(group)
            named = [p for p in row if p.is_named or not ITEM_COLUMNS.isdisjoint(terms(p.text))]
            if is_alike and len(named) > 1:
                yield row


def _under_each(
    row: Sequence[PagePhrase], above: Sequence[PagePhrase], page: PhraseIndex
) -> dict[PagePhrase, PagePhrase] | None:
    """The next line's phrases by the label whose column each is in. None if one is in doubt."""
    span, size = union(phrase.box for phrase in row), row[0].size
    bottom = max(phrase.bottom for phrase in above)
    first = page.under((span[0] - size, bottom - size, span[2] + size, bottom), UNDER * size)
    found: dict[PagePhrase, PagePhrase] = {}
    for phrase in page.level_with(first.box) if first else ():
        x, y = middle(phrase.box)
        labels = [label for label in row if x_overlap(label.box, phrase.box) > 0]
        if not labels and page.rules.vertical(span[0], span[2], y):
            nearest = sorted(row, key=lambda label: -x_overlap(label.box, phrase.box))[:2]
            spans = {label: sorted((x, middle(label.box)[0])) for label in nearest}
            labels = [
                label
                for label, (left, right) in spans.items()
                if not page.rules.vertical(left, right, y) and right - left < FAR * size
            ]
        if len(labels) > 1 or (labels and labels[0] in found):
            return None
        found.update(dict.fromkeys(labels, phrase))
    return found


def in_columns(page: PhraseIndex, taken: set[PagePhrase]) -> Iterator[Pair]:
    """The header of a table with more rows, or of a list of goods, holds no labels: it is taken."""
    for row in _rows_of_labels(page, taken):
        if any(label.topic == "party" for label in row):
            continue
        values = _under_each(row, row, page)
        if values and any(has_label(value) for value in values.values()):
            continue
        further = _under_each(row, list(values.values()), page) if values else None
        rest = [phrase for phrase in (further or {}).values() if not phrase.is_named]
        is_table = len(rest) > 1 and any(phrase.datum for phrase in rest)
        is_goods = any(not ITEM_COLUMNS.isdisjoint(terms(label.text)) for label in row)
        if is_table or is_goods:
            taken.update(label for label in row if not label.has_colon)
        elif values:
            named = [label for label in row if label.is_named]
            is_proven = any(value.datum for value in values.values())
            for label, value in values.items():
                is_inner = named[0].left <= label.left <= named[-1].left if named else False
                is_set_off = value.datum or stands_out(label, value)
                if is_free_value(value, taken) and (is_set_off or (is_inner and is_proven)):
                    pair = Pair(label, (value,), "below", is_sure=True)
                    pair = with_further_lines(pair, page, taken)
                    yield replace(pair, place="column") if len(pair.value) == 1 else pair
