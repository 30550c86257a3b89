"""The filled-in fields of an interactive form, each with the label that is printed for it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from layoutcli.content.fields.phrases import PagePhrase, Pair, PhraseIndex, middle
from layoutcli.content.fields.wording import terms
from layoutcli.geometry import Box, grown, share_inside, x_overlap, y_overlap
from layoutcli.labels import FURNITURE
from layoutcli.pages.annotations import Widget
from layoutcli.text.lexicon import begins_small, list_marker
from layoutcli.text.lines import lines_of
from layoutcli.text.words import Word

# Lengths are in ems.
OVER = 1.3  # between a widget and the label over or under it
BESIDE = 18.0  # likewise at its left, unless a colon or a line's number leads the eye
INDENT = 4.0  # by which such a label may begin before the widget
LEADING = 0.45  # between the lines of one label
LABEL_LINES = 3  # at most
PARTED = 1.0  # times their height: between the widgets of one value
INSIDE = 0.6  # share of a word that lies in its widget
AGREEING = 0.75  # share of a label's words that are in the widget's description
_LINE_NUMBER = re.compile(r"\d{1,2} ?\(?[a-z]?\)?|[a-z]|[$€£(▶]")
_MADE_UP = re.compile(
    r"(?i:text|field|textfield|feld|textfeld|champ|untitled|undefined)\W*\d*|.*[\[_].*"
)


def is_for_text(widget: Widget) -> bool:
    return widget.kind in ("text", "choice")


def entered_words(words: Iterable[Word], widgets: Sequence[Widget]) -> dict[Word, Widget]:
    """The words that widgets show as their values."""
    filled = [(w, grown(w.box, 1), "".join(w.value.split())) for w in widgets if w.value]
    return {
        word: widget
        for word in words
        for widget, box, value in filled
        if share_inside(word.box, box) > INSIDE
        and (widget.kind == "choice" or _is_shown(word.text, value))
    }


def _is_shown(text: str, value: str) -> bool:
    """A number or a date may be shown in another format than it is stored in."""
    return text in value or (any(map(str.isdigit, text)) and any(map(str.isdigit, value)))


def description(widget: Widget) -> str:
    """What the file calls the widget, if that was written for people."""
    name = widget.name.rpartition(".")[2]
    return " ".join((widget.tooltip or ("" if _MADE_UP.fullmatch(name) else name)).split())


def _at_the_left(box: Box, page: PhraseIndex, others: Sequence[Box]) -> PagePhrase | None:
    left, top, _, bottom = box
    is_led = False
    for phrase in page.left_of(box):
        _, y = middle(phrase.box)
        if any(phrase.right < x1 <= left + 1 and y0 < y < y1 for _, y0, x1, y1 in others):
            return None
        if _LINE_NUMBER.fullmatch(phrase.text):
            is_led = True
        elif top < y < bottom or is_led:
            is_near = left - phrase.right < BESIDE * phrase.size and phrase.may_be_label
            is_led = is_led or phrase.is_led or phrase.has_colon
            return phrase if is_led or is_near else None
    return None


def _stacked(box: Box, page: PhraseIndex, step: int) -> PagePhrase | None:
    """The nearest phrase over the widget, if `step` is -1, or under it."""
    left, top, right, bottom = box
    reach = 2 * OVER * (bottom - top)
    near = page.between(top - reach, top + 1) if step < 0 else page.between(bottom, bottom + reach)
    gaps = {
        phrase: -y_overlap(phrase.box, box) / phrase.size
        for phrase in near
        if x_overlap(phrase.box, box) > min(phrase.width, right - left) / 2
        and not _LINE_NUMBER.fullmatch(phrase.text)
        and phrase.region not in FURNITURE
    }
    nearest = min(gaps, key=lambda phrase: (round(gaps[phrase]), phrase.left), default=None)
    if nearest is None or gaps[nearest] > OVER:
        return None
    return nearest if nearest.left > left - INDENT * nearest.size else None


def _is_broken_off(phrase: PagePhrase, page: PhraseIndex) -> bool:
    """Whether its sentence goes on in the next line."""
    under = page.under(phrase.box, LEADING * phrase.size)
    if not under or not under.starts_with(phrase) or phrase.has_colon or phrase.is_led:
        return False
    return begins_small(under.text) and not _LINE_NUMBER.fullmatch(under.words[0].text)


def _agrees(phrase: PagePhrase, described: set[str]) -> bool:
    own = terms(phrase.text)
    is_whole = phrase.has_colon or not begins_small(phrase.text)
    return is_whole and sum(term in described for term in own) >= AGREEING * len(own)


def _nearer(over: PagePhrase, under: PagePhrase, box: Box) -> PagePhrase | None:
    """Labels more often stand over their values, so one under it must be much the nearer."""
    _, top, _, bottom = box
    above, below = top - over.bottom, max(under.top - bottom, 0)
    if above < below + over.size / 3:
        return over
    return under if above > 2 * below else None


def _printed_label(widget: Widget, page: PhraseIndex, others: Sequence[Box]) -> PagePhrase | None:
    """The one that the widget's description repeats or, if it has no tooltip, the best placed."""
    left, top, _, bottom = box = widget.box
    around = (_at_the_left(box, page, others), _stacked(box, page, -1), _stacked(box, page, 1))
    beside, over, under = (
        phrase if phrase and terms(phrase.text) and not _is_broken_off(phrase, page) else None
        for phrase in around
    )
    described = set(terms(description(widget)))
    agreeing = [p for p in (beside, over, under) if p and _agrees(p, described)]
    if agreeing or widget.tooltip:
        return agreeing[0] if agreeing else None
    if over and page.rules.horizontal(middle(over.box)[1], top + 1, middle(over.box)[0]):
        is_in_a_sentence = any(left - p.right < INDENT * p.size for p in page.left_of(box)[:1])
        over = over if over.may_be_label and not is_in_a_sentence else None
    under = under if under and under.may_be_label and not under.text.endswith(".") else None
    if beside and over:
        is_walled = page.rules.vertical(beside.right, left + 1, (top + bottom) / 2)
        is_led = beside.is_led or page.left_of(box)[0] is not beside
        return over if is_walled and not is_led else beside
    return beside or (_nearer(over, under, box) if over and under else over or under)


def _whole(label: PagePhrase, page: PhraseIndex) -> list[PagePhrase]:
    """With the lines over it, if it is the end of a wrapped label."""
    lines = [label]
    while (
        len(lines) < LABEL_LINES and begins_small(lines[0].text) and not list_marker(lines[0].text)
    ):
        above = page.over(lines[0].box, LEADING * label.size)
        if not above or _LINE_NUMBER.fullmatch(lines[0].words[0].text):
            break
        lines.insert(0, above)
    return lines


def _begins_whole(label: PagePhrase) -> bool:
    """Whether it is more than a sentence's end, or a unit."""
    is_lettered = _LINE_NUMBER.fullmatch(label.words[0].text)
    is_small = begins_small(label.text) and not (is_lettered or label.has_colon)
    return not is_small and label.text[0] not in ",;)"


def _follows(widget: Widget, before: Widget) -> bool:
    """Whether it is the next part of one value, as of a number that is written in groups."""
    (left, top, _, bottom), (_, y) = widget.box, middle(before.box)
    return top < y < bottom and -1 <= left - before.box[2] < PARTED * (bottom - top)


def _by_label(
    widgets: Sequence[Widget], page: PhraseIndex
) -> dict[PagePhrase | None, list[Widget]]:
    """Each label's widgets, from the left. Those without one of their own are under None."""
    boxes, labels = [widget.box for widget in widgets], dict[Widget, PagePhrase | None]()
    for widget in sorted(widgets, key=lambda widget: widget.box):
        label = _printed_label(widget, page, [box for box in boxes if box != widget.box])
        if label is None and not widget.tooltip and (widget.value.isdigit() or not widget.value):
            label = next((own for other, own in labels.items() if _follows(widget, other)), None)
        labels[widget] = label
    claims = defaultdict[PagePhrase | None, list[Widget]](list)
    for widget, label in labels.items():
        claims[label].append(widget)
    by_label: dict[PagePhrase | None, list[Widget]] = {None: claims.pop(None, [])}
    for label, own in claims.items():
        # A label between two widgets belongs to the lower one.
        lower = [widget for widget in own if label and widget.box[3] > label.top] or own
        is_one_value = all(_follows(after, before) for before, after in pairwise(lower))
        by_label[label] = lower if is_one_value else []
        by_label[None] += [widget for widget in own if widget not in by_label[label]]
    return by_label


def widget_pairs(
    widgets: Sequence[Widget],
    entered: dict[Word, Widget],
    page: PhraseIndex,
    taken: set[PagePhrase],
) -> Iterator[Pair]:
    """The label of an empty widget is taken, so that nothing else becomes its value."""
    words = defaultdict[Widget, list[Word]](list)
    for word, widget in entered.items():
        words[widget].append(word)
    for label, own in _by_label(widgets, page).items():
        lines = _whole(label, page) if label else []
        is_free = taken.isdisjoint(lines)
        taken.update(lines)
        if label and is_free and _begins_whole(lines[0]):
            if shown := [word for widget in own for word in words[widget]]:
                whole = label.of([word for line in lines for word in line.words])
                yield Pair(whole, _value(shown), "widget", is_sure=True)
            continue
        for widget in own:
            if words[widget] and (name := description(widget)):
                yield _described(name, widget, _value(words[widget]))


def _value(words: Sequence[Word]) -> tuple[PagePhrase, ...]:
    return tuple(PagePhrase(line.words, line.box, "form") for line in lines_of(words))


def _described(name: str, widget: Widget, value: tuple[PagePhrase, ...]) -> Pair:
    """A label that is not printed has the widget's own box."""
    label = PagePhrase((Word(name, widget.box, widget.box, value[0].size),), widget.box, "form")
    return Pair(label, value, "described", is_sure=True)
