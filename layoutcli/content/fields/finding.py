"""Finds a page's fields: proposes pairs, the surest kinds first, and keeps those beyond doubt."""

from collections.abc import Iterable, Sequence

from layoutcli.content.fields.beside import beside_or_beneath
from layoutcli.content.fields.cues import COLONS, FAIR, STRONG, UNLIKELY, WEAK
from layoutcli.content.fields.inline import split_inline
from layoutcli.content.fields.phrases import (
    LEADER,
    PagePhrase,
    Pair,
    PhraseIndex,
    RuleIndex,
    cleaned,
    phrases_in,
    typed_blanks,
    with_signs_joined,
)
from layoutcli.content.fields.rows import in_columns
from layoutcli.content.fields.ruled import boxed, captioned
from layoutcli.content.fields.values import stands_out, with_further_lines
from layoutcli.content.fields.widgets import entered_words, is_for_text, widget_pairs
from layoutcli.content.fields.wording import topic_of
from layoutcli.geometry import Box, union, y_overlap
from layoutcli.pages.annotations import Widget
from layoutcli.results.structure import CHECKED, UNCHECKED
from layoutcli.results.types import Field
from layoutcli.text.entries import Entry
from layoutcli.text.lines import Line
from layoutcli.text.words import Word

NEIGHBOURING = 2.0  # ems between two fields of one block of fields
STACK = 3  # pairs that are set alike prove one another
INTERACTIVE = 12  # widgets: on such a page all that was filled in is in them
MOST_PHRASES = 1500  # more are a map or a huge table


def _claim(pairs: Iterable[Pair], taken: set[PagePhrase]) -> list[Pair]:
    """The pairs whose phrases no earlier pair has taken."""
    kept = []
    for pair in pairs:
        if taken.isdisjoint(pair.phrases):
            taken.update(pair.phrases)
            kept.append(pair)
    return kept


def _are_neighbours(one: Pair, other: Pair) -> bool:
    """Whether they stand in one block of fields, and are set alike."""
    label, value = one.label, one.value[0]
    is_beside = {one.place, other.place} <= {"right", "blank"}
    if (
        not (one.place == other.place or is_beside)
        or -y_overlap(one.box, other.box) > NEIGHBOURING * label.size
    ):
        return False
    are_totals = value.datum == other.value[0].datum == "money"  # the last is often bold
    is_alike = (
        are_totals or label.has_type_of(other.label)
    ) and label.has_colon == other.label.has_colon
    # Beside "Bill to" stands a firm's name over its address, set in just the same way.
    is_address = one.place == "below" and "party" in (label.topic, other.label.topic)
    if not is_alike or is_address:
        return False
    in_line = label.is_aligned_with(other.label), value.is_aligned_with(other.value[0])
    if is_beside:
        return all(in_line)
    return any(in_line) or y_overlap(label.box, other.label.box) > 0


def _blocks(pairs: Sequence[Pair]) -> list[list[Pair]]:
    """The pairs in groups of neighbours, each from the top."""
    groups: list[list[Pair]] = []
    for pair in sorted(pairs, key=lambda pair: pair.label.top):
        group = next((g for g in groups if any(_are_neighbours(pair, o) for o in g[-STACK:])), None)
        if group:
            group.append(pair)
        else:
            groups.append([pair])
    return groups


def _is_record(group: Sequence[Pair]) -> bool:
    """Whether the pairs show by themselves that they are fields. A table's column is of one kind."""
    first, kinds = group[0], {pair.value[0].datum for pair in group}
    if len({pair.label.text for pair in group}) < STACK or first.place == "below":
        return False
    if first.label.has_colon or first.place in ("blank", "box", "caption"):
        return kinds != {None} or any(pair.label.topic for pair in group)
    return first.label.region != "table" and "date" in kinds and len(kinds) > 2


def _is_header(pair: Pair) -> bool:
    """Whether the first pair of a block may be the names of two columns."""
    label, value = pair.label, pair.value[0]
    return not (pair.is_sure or label.topic or value.datum) and label.has_type_of(value)


def _beyond_doubt(group: Sequence[Pair]) -> Sequence[Pair]:
    """The sure pairs of a block, and those that they vouch for."""
    first = group[0].label
    sure = next((pair for pair in group if pair.is_sure), None)
    dated = sum(pair.value[0].datum == "date" for pair in group) if first.region != "table" else 0
    named = sum(bool(pair.label.topic) and stands_out(pair.label, pair.value[0]) for pair in group)
    if not (sure or _is_record(group) or 1 < dated == len(group) or named > 1):
        return []
    if first.has_colon or group[0].place in ("blank", "caption"):
        return group
    if sure and sure.value[0].is_amount and sure.label.topic != "general":
        return group[group.index(sure) :]  # above the first total are the goods
    return group[1:] if _is_header(group[0]) else group


def _proof(pair: Pair) -> float:
    """How far the pair shows that the page is a form or a bill. It takes `STRONG` in all."""
    label, value = pair.label, pair.value[0]
    is_known = label.topic not in (None, "contact")
    if pair.place in ("widget", "described"):
        return STRONG
    if pair.place in ("box", "blank"):
        return FAIR if is_known else WEAK if value.datum else 0
    if label.region == "table" and value.is_amount and not label.has_colon:
        # Any report's tables have totals.
        return FAIR if label.topic == "billing" and value.datum == "money" else 0
    if not pair.is_sure or not is_known:
        return 0
    if value.datum and (label.topic == "billing" or (label.topic, value.datum) == ("sum", "money")):
        return STRONG
    return FAIR if value.datum or label.topic == "party" else WEAK


def _suits_its_region(pair: Pair) -> bool:
    label = pair.label
    if label.region not in UNLIKELY or pair.place not in ("inline", "right", "below"):
        return True
    is_known = label.topic in ("billing", "sum") if label.region == "code" else bool(label.topic)
    return is_known and pair.value[0].datum is not None


def _labels_an_amount(phrase: PagePhrase, within: Pair, page: PhraseIndex) -> bool:
    """Whether its datum is part of a label: "Due on 3 May   4.11", "VAT 9% on 214.00   19.26"."""
    label, (value,) = within.label, within.value
    if label.has_colon or phrase.topic not in ("billing", "sum"):
        return False
    is_base = value.is_amount and ("%" in label.text or not topic_of(label.words[-1].text))
    beside = page.right_of(phrase.box)[:1] if is_base or value.datum == "date" else []
    return any(other.datum == "money" for other in beside)


def _proposed(
    phrases: Sequence[PagePhrase],
    rules: RuleIndex,
    widgets: Sequence[Widget],
    entered: dict[Word, Widget],
) -> list[Pair]:
    taken, pairs = set[PagePhrase](), list[Pair]()
    page = PhraseIndex(phrases, rules)
    pairs += widget_pairs(widgets, entered, page, taken)
    inline, rest = list[Pair](), [line for pair in pairs for line in pair.value]
    taken.update(rest)
    for phrase in phrases:
        found, left = ([], [phrase]) if phrase in taken else split_inline(phrase)
        if found and _labels_an_amount(phrase, found[-1], page):
            found, left = [], [phrase]
        inline += found
        rest += left
    page = PhraseIndex([*rest, *(phrase for pair in inline for phrase in pair.phrases)], rules)
    inline = _claim(inline, taken)
    if len(widgets) >= INTERACTIVE:
        return pairs + [pair for pair in inline if pair.label.topic and pair.value[0].datum]
    pairs += _claim(boxed(page, taken), taken)
    captions = _claim(captioned(page, taken), taken)
    pairs += [pair for group in _blocks(captions) for pair in _beyond_doubt(group)]
    pairs += _claim(in_columns(page, taken), taken)
    single = _claim(beside_or_beneath(page, taken), taken)
    kept = [pair for group in _blocks(inline + single) for pair in _beyond_doubt(group)]
    # A pair that was in doubt may be the further lines of a value.
    taken -= {phrase for pair in single for phrase in pair.phrases}
    taken |= {phrase for pair in kept for phrase in pair.phrases}
    for pair in kept:
        pairs.append(with_further_lines(pair, page, taken))
        taken.update(pairs[-1].value)
    return pairs


def _printed_lines(value: Sequence[PagePhrase]) -> list[PagePhrase]:
    """A value's phrases, with those that are level with each other joined."""
    lines = list(value[:1])
    for phrase in value[1:]:
        is_level = y_overlap(lines[-1].box, phrase.box) > phrase.height / 2
        lines.append(phrase.of(lines.pop().words + phrase.words) if is_level else phrase)
    return lines


def _field(pair: Pair, lines: Sequence[PagePhrase]) -> Field:
    words = [word for line in lines for word in line.words]
    value = "\n".join(line.text for line in lines).rstrip(",;")
    if pair.place in ("widget", "described") and all(len(word.text) == 1 for word in words):
        value = value.replace(" ", "")  # a widget for each digit
    return Field(
        pair.label.text.rstrip("".join(COLONS) + " ").lstrip(f"{CHECKED}{UNCHECKED} "),
        CHECKED if value in ("X", "x") else value,
        union(word.box for word in pair.label.words),
        union(word.box for word in words),
    )


def _entry(pair: Pair, origins: dict[Word, Word]) -> Entry:
    first, *further = values = _printed_lines(pair.value)
    label = () if pair.place == "described" else pair.label.words
    words, lines = dict[Word, None](), []
    for pieces in (label + first.words + pair.after, *(line.words for line in further)):
        whole = {piece: origins.get(piece, piece) for piece in pieces}
        words.update(dict.fromkeys(whole.values()))
        shown = dict.fromkeys(piece if LEADER.search(w.text) else w for piece, w in whole.items())
        lines.append(Line(tuple(shown), union(word.body for word in shown), first.size))
    return Entry(_field(pair, values), pair.place, tuple(words), tuple(lines))


def entries_of(
    regions: Sequence[tuple[str, Sequence[Line]]],
    rules: Sequence[Box],
    widgets: Sequence[Widget],
) -> list[Entry]:
    """The fields among the lines of a page's regions, given with their labels."""
    widgets = list(filter(is_for_text, widgets))
    phrases = [phrase for label, lines in regions for phrase in phrases_in(lines, label)]
    if len(phrases) > MOST_PHRASES:
        return []
    entered = entered_words([word for phrase in phrases for word in phrase.words], widgets)
    if entered:
        printed = ((p, [word for word in p.words if word not in entered]) for p in phrases)
        phrases = [phrase.of(words) for phrase, words in printed if words]
    ruling, origins = RuleIndex([*rules, *typed_blanks(phrases)]), dict[Word, Word]()
    phrases = [part for phrase in phrases for part in cleaned(phrase, ruling, origins)]
    pairs = _proposed(with_signs_joined(phrases, ruling), ruling, widgets, entered)
    pairs = list(filter(_suits_its_region, pairs))
    if sum(map(_proof, pairs)) < STRONG:
        pairs = [pair for group in _blocks(pairs) if _is_record(group) for pair in group]
    return [_entry(pair, origins) for pair in pairs]
