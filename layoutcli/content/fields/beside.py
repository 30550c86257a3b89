"""Fields whose value is the next phrase to the right of the label, or the one under it."""

from itertools import takewhile

from layoutcli.content.fields.phrases import PagePhrase, Pair, PhraseIndex, middle
from layoutcli.content.fields.values import (
    FAR,
    TERSE_WORDS,
    TOUCHING,
    UNDER,
    has_datum_beside,
    is_free_value,
    stands_out,
)
from layoutcli.labels import FURNITURE
from layoutcli.text.lexicon import BULLET, YEAR, begins_small, page_number

NEAR = 4.0  # ems between a label and a value beside it that no other can rival
TITLE = 1.3  # times the size of its value: too large for a label


def _is_among_values(phrase: PagePhrase, label: PagePhrase, page: PhraseIndex) -> bool:
    """Whether it ends its line, next to a line that has a label and a datum in the same places."""
    if page.right_of(phrase.box):
        return False
    reach = UNDER * phrase.size
    return any(
        other.is_named and other.is_aligned_with(label) and not other.is_aligned_with(phrase)
        for datum in (page.over(phrase.box, reach), page.under(phrase.box, reach))
        if datum and datum.datum and datum.is_aligned_with(phrase)
        for other in page.left_of(datum.box)[:1]
    )


def _is_another_label(phrase: PagePhrase, label: PagePhrase, page: PhraseIndex) -> bool:
    """Whether what might be the label's value is a label too."""
    if label.has_colon or not phrase.topic or not phrase.has_type_of(label):
        return False
    if phrase.text[0].isdigit() or _is_among_values(phrase, label, page):  # "14 days net", "Net 30"
        return False
    under = page.under(phrase.box, UNDER * phrase.size)
    return label.topic is not None or has_datum_beside(phrase, page) or bool(under and under.datum)


def _is_title_of(label: PagePhrase, value: PagePhrase) -> bool:
    """Whether the label is a title, such as "Invoice", and the value only stands near it."""
    is_large = label.size > TITLE * value.size and not label.has_colon
    return is_large and label.topic != "party" and value.datum in (None, "date")


def _is_on_a_blank(value: PagePhrase, label: PagePhrase, page: PhraseIndex) -> bool:
    """Whether the value is on a line or in a box that has room for more, and the label is not."""
    if value.is_amount and not label.has_colon and value.region == "table":
        return False  # a column of sums is underlined
    (x, y), size = middle(value.box), value.size

    def floors(at: float) -> set[float]:
        return set(page.rules.horizontal(y, value.bottom + TOUCHING * size, at))

    beyond = floors(value.left - size) | floors(value.right + size)
    return bool((floors(x) & beyond) - floors(label.right - size / 2))


def _is_past_a_blank(value: PagePhrase, label: PagePhrase, page: PhraseIndex) -> bool:
    """Whether an empty line or cell lies between them, so that the value is the next label."""
    (x, y), size = middle(value.box), label.size
    if value.datum or value.left - label.right < NEAR * size:
        return False
    low, walls = label.bottom + TOUCHING * size, page.rules.vertical(label.right, value.left, y)
    between = set(page.rules.horizontal(y, low, (label.right + value.left) / 2))
    has_line = between - {
        *page.rules.horizontal(y, low, x),
        *page.rules.horizontal(y, low, label.left + size),
    }
    has_cell = len(walls) > 1 and walls[-1] - walls[0] > NEAR * size
    return bool(has_line) or has_cell


def _beside(label: PagePhrase, page: PhraseIndex, taken: set[PagePhrase]) -> Pair | None:
    value, *further = page.right_of(label.box) or [label]
    if value is label or not is_free_value(value, taken) or _is_another_label(value, label, page):
        return None
    if further and further[0].datum and further[0] not in taken:
        is_row = not label.has_colon or value.is_amount
        if is_row and (value.datum or further[0].is_amount):
            return None  # a row of a table
    is_count = value.datum == "number" and label.region == "table" and not label.has_colon
    if is_count and any(p.datum == "money" for p in takewhile(lambda p: not p.is_named, further)):
        return None  # a row of goods, with a unit before its price
    if _is_title_of(label, value) or _is_past_a_blank(value, label, page):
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
    if not value or not is_free_value(value, taken) or not value.is_aligned_with(label):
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
    elif value.is_named and has_datum_beside(value, page):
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
