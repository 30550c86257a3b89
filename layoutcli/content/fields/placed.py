"""Fields whose value is a phrase of its own: beside the label, under it, or in a box with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from layoutcli.content.fields.cues import COLONS, LARGER
from layoutcli.content.fields.inline import TERSE_WORDS, is_value
from layoutcli.content.fields.phrases import PagePhrase, Pair, PhraseIndex, middle
from layoutcli.content.fields.wording import ATTENTION, ITEM_COLUMNS, terms
from layoutcli.geometry import union, x_overlap
from layoutcli.labels import FURNITURE
from layoutcli.text.lexicon import BULLET, YEAR, begins_small, page_number

# Lengths are in ems.
NEXT_LINE = 0.9  # between the lines of one value
UNDER = 1.7  # between a label and the value under it
NEAR, FAR = 4.0, 16.0  # between a label and the value beside it; a datum may lie further
TOUCHING = 0.9  # between a rule and a label that hangs from it, or a value that sits on it
TALLEST_BOX = 12.0
WIDEST_BOX = 70.0
TITLE = 1.3  # times the size of its value: too large for a label
VALUE_LINES = 7  # at most
BOXED_LABEL_WORDS = 16  # at most: on a form, a label may say how to fill it in


def _has_label(phrase: PagePhrase) -> bool:
    has_colon = any(word.text.endswith(COLONS) for word in phrase.words)
    return has_colon and not ATTENTION.match(phrase.text)


def stands_out(label: PagePhrase, value: PagePhrase) -> bool:
    """Whether the label is bolder than the value, or smaller."""
    return (label.is_bold and not value.is_bold) or value.size > LARGER * label.size


def _is_free_value(phrase: PagePhrase, taken: set[PagePhrase]) -> bool:
    return phrase not in taken and is_value(phrase) and not _has_label(phrase)


def _has_datum_beside(phrase: PagePhrase, page: PhraseIndex) -> bool:
    return any(other.datum for other in page.right_of(phrase.box)[:1])


def _is_another_label(phrase: PagePhrase, label: PagePhrase, page: PhraseIndex) -> bool:
    """Whether what might be the label's value is a label too."""
    if label.has_colon or not phrase.topic or not phrase.has_type_of(label):
        return False
    if phrase.text[0].isdigit():  # "14 days net"
        return False
    under = page.under(phrase.box, UNDER * phrase.size)
    return label.topic is not None or _has_datum_beside(phrase, page) or bool(under and under.datum)


def with_further_lines(pair: Pair, page: PhraseIndex, taken: set[PagePhrase]) -> Pair:
    """With the lines that hang under a value in words, as an address's do."""
    label, lines = pair.label, list(pair.value)
    is_under = pair.place == "below"
    while not lines[0].datum and (line := page.under(lines[-1].box, NEXT_LINE * lines[-1].size)):
        last = lines[-1]
        is_flush = label.topic == "party" and line.starts_with(label)
        is_in_line = line.is_aligned_with(last) if is_under else line.starts_with(last) or is_flush
        has_own_label = any(other.right > label.left for other in page.left_of(line.box))
        is_label = line.topic and (_has_datum_beside(line, page) or stands_out(line, last))
        is_parted = page.rules.level(middle(last.box)[1], middle(line.box)[1], middle(last.box)[0])
        is_alike = line.has_type_of(last) or (last.is_bold and len(lines) == 1 and not line.is_bold)
        if not (is_in_line and is_alike and _is_free_value(line, taken)):
            break
        if has_own_label or is_label or is_parted:
            break
        lines.append(line)
    return replace(pair, value=tuple(lines))


# In a ruled box, or under a line


def _hangs_from_a_rule(phrase: PagePhrase, page: PhraseIndex) -> bool:
    x, y = middle(phrase.box)
    return bool(page.rules.level(phrase.top - TOUCHING * phrase.size, y, x))


def _in_its_box(label: PagePhrase, page: PhraseIndex) -> list[PagePhrase]:
    """What lies under the label, down to the next rule and across to a wall or the next label."""
    (x, y), size = middle(label.box), label.size
    under_start = page.rules.level(y, y + TALLEST_BOX * size, label.left + size / 4)
    floors = [
        floor for floor in page.rules.level(y, y + TALLEST_BOX * size, x) if floor in under_start
    ]
    if not floors:
        return []
    left, right = label.left - WIDEST_BOX * size, label.right + WIDEST_BOX * size
    heights = y, (label.bottom + floors[0]) / 2  # a scan's wall is broken where letters touch it
    before = [wall for at in heights for wall in page.rules.plumb(left, label.left + size, at)]
    after = [wall for at in heights for wall in page.rules.plumb(label.right, right, at)]
    if not page.rules.plumb(left, right, y):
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
        if label in taken or label.is_prose or label.word_count > BOXED_LABEL_WORDS:
            continue
        if not _hangs_from_a_rule(label, page) or not label.begins_as_label or label.datum:
            continue
        value = _in_its_box(label, page)
        if not 0 < len(value) <= VALUE_LINES or not all(_is_free_value(v, taken) for v in value):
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
        (x, y), size = middle(value.box), value.size
        if value.is_prose or not page.rules.level(y, value.bottom + TOUCHING * size, x):
            continue
        label = page.under(value.box, UNDER * size)
        if not label or size < LARGER * label.size or not _is_free_value(value, taken):
            continue
        if label in taken or label.has_colon or not label.may_be_label:
            continue
        if any(other.datum for other in page.level_with(label.box)):
            continue  # the next row of a table
        ceilings = page.rules.level(y - TALLEST_BOX * size, value.top, x)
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
        is_boxed = page.rules.plumb(
            value.left - WIDEST_BOX * size, value.right + WIDEST_BOX * size, value.top - size / 3
        )
        if is_whole and not is_boxed:
            yield Pair(label, (value,), "caption", is_sure=label.topic is not None)
    taken.update(captions)


# A row of labels over a row of values


def _rows_of_labels(page: PhraseIndex, taken: set[PagePhrase]) -> Iterator[list[PagePhrase]]:
    """Neighbours on one line that are set alike, of which two are named as labels."""
    seen: set[PagePhrase] = set()
    for first in page.phrases:
        if first in seen or not first.is_named:
            continue
        line = page.level_with(first.box)
        alike = {p for p in line if p.may_be_label and p.has_type_of(first) and p not in taken}
        seen |= alike
        alike = {p for p in alike if not p.text[0].isdigit() and not _has_datum_beside(p, page)}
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
        if not labels and page.rules.plumb(span[0], span[2], y):
            nearest = sorted(row, key=lambda label: -x_overlap(label.box, phrase.box))[:2]
            spans = {label: sorted((x, middle(label.box)[0])) for label in nearest}
            labels = [
                label
                for label, (left, right) in spans.items()
                if not page.rules.plumb(left, right, y) and right - left < FAR * size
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
        if values and any(_has_label(value) for value in values.values()):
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
                if _is_free_value(value, taken) and (is_set_off or (is_inner and is_proven)):
                    pair = Pair(label, (value,), "below", is_sure=True)
                    pair = with_further_lines(pair, page, taken)
                    yield replace(pair, place="column") if len(pair.value) == 1 else pair


# Beside the label, or under it


def _is_title_of(label: PagePhrase, value: PagePhrase) -> bool:
    """Whether the label is a title, such as "Invoice", and the value only stands near it."""
    is_large = label.size > TITLE * value.size and not label.has_colon
    return is_large and label.topic != "party" and value.datum in (None, "date")


def _is_on_a_blank(value: PagePhrase, label: PagePhrase, page: PhraseIndex) -> bool:
    """Whether the value is on a line or in a box that has room for more, and the label is not."""
    (x, y), size = middle(value.box), value.size
    low = value.bottom + TOUCHING * size
    floors = set(page.rules.level(y, low, x)) - set(
        page.rules.level(y, low, label.right - size / 2)
    )
    beyond = page.rules.level(y, low, value.right + size) + page.rules.level(
        y, low, value.left - size
    )
    is_column = value.is_amount and not label.has_colon and value.region == "table"  # of sums
    return not floors.isdisjoint(beyond) and not is_column


def _beside(label: PagePhrase, page: PhraseIndex, taken: set[PagePhrase]) -> Pair | None:
    value, *further = page.right_of(label.box) or [label]
    if value is label or not _is_free_value(value, taken) or _is_another_label(value, label, page):
        return None
    if further and further[0].datum and further[0] not in taken:
        is_row = not label.has_colon or value.is_amount
        if is_row and (value.datum or further[0].is_amount):
            return None  # a row of a table
    if _is_title_of(label, value):
        return None
    if value.region in FURNITURE and not label.has_colon and page_number(value.text):
        return None
    if label.is_bold and value.is_bold and not value.datum and not label.topic:
        return None  # both are printed, with a blank between them
    gap = (value.left - label.right) / label.size
    if _is_on_a_blank(value, label, page) and gap < 2 * FAR:
        return Pair(label, (value,), "blank", is_sure=label.is_named)
    if gap > FAR and not (value.datum and (label.topic or value.datum == "money")):
        return None
    is_amount = value.is_amount and not YEAR.fullmatch(value.text)
    if label.topic == "sum" and not label.has_colon:
        is_sure = is_amount
    else:
        is_sure = label.has_colon or bool(label.topic and value.datum)
    return Pair(label, (value,), "right", is_sure)


def _beneath(label: PagePhrase, page: PhraseIndex, taken: set[PagePhrase]) -> Pair | None:
    value = page.under(label.box, UNDER * label.size)
    if not value or not _is_free_value(value, taken) or not value.is_aligned_with(label):
        return None
    if (
        BULLET.match(value.text)
        or _is_title_of(label, value)
        or _is_another_label(value, label, page)
    ):
        return None
    if value.datum:
        after = page.under(value.box, UNDER * value.size)
        if after and after.datum == value.datum and after.is_aligned_with(value):
            return None  # a column of a table
        if any(other.is_named for other in page.left_of(value.box)[:1] if other not in taken):
            return None
        is_sure = label.is_named
    elif value.is_named and _has_datum_beside(value, page):
        return None
    else:
        is_terse = len(label.words) <= TERSE_WORDS + 1 and not begins_small(label.text)
        is_sure = is_terse and (label.topic == "party" or label.has_colon)
    if not is_sure and not stands_out(label, value):
        return None
    return Pair(label, (value,), "below", is_sure)


def _likelier(beside: Pair, beneath: Pair) -> Pair | None:
    label, (right,), (under,) = beside.label, beside.value, beneath.value
    gap = (right.left - label.right) / label.size
    if not beneath.is_sure or (gap < NEAR and beside.is_sure):
        return beside
    if not beside.is_sure or label.topic == "party" or (under.datum and not right.datum):
        return beneath
    return beside if right.datum and not under.datum else None


def beside_or_beneath(page: PhraseIndex, taken: set[PagePhrase]) -> list[Pair]:
    """Each label's likeliest value: the sure pairs first, and of those the close ones."""
    pairs = []
    for label in page.phrases:
        if label not in taken and label.may_be_label:
            beside, beneath = _beside(label, page, taken), _beneath(label, page, taken)
            if pair := _likelier(beside, beneath) if beside and beneath else beside or beneath:
                pairs.append(pair)

    def rank(pair: Pair) -> tuple[bool, bool, bool]:
        is_far = pair.value[0].left - pair.label.right > FAR * pair.label.size
        return not pair.is_sure, is_far, pair.place == "below"

    return sorted(pairs, key=rank)
