"""A page as phrases, the stretches of a line between wide gaps, and what lies around each."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

from msgspec import structs

from layoutcli.content.fields.cues import CLOSED, COLONS, PROSE_WORDS
from layoutcli.content.fields.wording import CURRENCY, PERCENTAGE, Datum, Topic, datum_in, topic_of
from layoutcli.geometry import Box, Placed, union, x_overlap, y_overlap
from layoutcli.text.entries import Place
from layoutcli.text.lexicon import ends_sentence, is_right_to_left
from layoutcli.text.lines import SPACE_LIMIT, Line, type_size
from layoutcli.text.words import Word

# Lengths are in ems.
ALIGNED = 0.6
WIDE_SPACE = 0.45  # a rule in a narrower gap runs through the words, and does not part them
LEVEL = 0.45  # share of the lower phrase's height that is level with the other
SAME_SIZE = 1.08
LABEL_WORDS = 7  # at most
NARROW_WORDS = 4  # likewise in a narrow column, where small letters must show it
FULL_LINE = 0.85  # share of its region's width

LEADER = re.compile(r"_{3,}|\.{4,}|…{2,}")
_ONLY_LEADER = re.compile(r"[_.…]+")
_MAY_BE_GLUED = re.compile(r"[_…:：#°º]|^\.|\.\.|^[Nn]")
_GLUED = re.compile(r"(\D*[^\W\d]{2}\.?[:：](?![/:\\])|[Nn][°º]|[Nn][or]\.(?=\d)|#(?=\d))(.*\w.*)")
_IDENTIFIER = re.compile(r"[^\W_]_[^\W_]|^[^\W\d]\W*$")  # of a program or a formula
_LABEL_START = re.compile(r"[(*]?(?:\d{1,2}[a-z]?[.)]? |\d[\d,.]* ?% )?[^\W\d_]|[#№]")


@dataclass(frozen=True, eq=False)
class PagePhrase(Placed):
    words: tuple[Word, ...]
    box: Box  # from the words' bodies
    region: str  # the label of the region that it lies in
    is_prose: bool = False  # a line of a wrapped paragraph, or of a region that has no fields
    is_led: bool = False  # a row of dots or a blank's line follows it

    def of(self, words: Sequence[Word]) -> "PagePhrase":
        """The same phrase with other words."""
        return PagePhrase(
            tuple(words), union([word.body for word in words]), self.region, self.is_prose
        )

    @cached_property
    def text(self) -> str:
        return Line(self.words, self.box, 0).text() if self.words[1:] else self.words[0].text

    @cached_property
    def word_count(self) -> int:
        """As a reader would count them, in any script."""
        return len(self.words) if self.text.isascii() else Line(self.words, self.box, 0).word_count

    @cached_property
    def size(self) -> float:
        return type_size(self.words) or 1.0

    @cached_property
    def is_bold(self) -> bool:
        return 2 * sum(word.bold for word in self.words) > len(self.words)

    @cached_property
    def datum(self) -> Datum | None:
        return datum_in(self.text)

    @property
    def is_amount(self) -> bool:
        return self.datum in ("money", "number")

    @property
    def has_colon(self) -> bool:
        return self.words[-1].text.endswith(COLONS)

    @property
    def begins_as_label(self) -> bool:
        """With a letter, perhaps after the number of its box."""
        return bool(_LABEL_START.match(self.text))

    @cached_property
    def may_be_label(self) -> bool:
        """Whether it is a few words, and no sentence or datum."""
        if self.is_prose or len(self.words) > 2 * LABEL_WORDS or not self.begins_as_label:
            return False
        figures = sum(not any(map(str.isalpha, word.text)) for word in self.words)
        if self.word_count - figures > LABEL_WORDS or _IDENTIFIER.search(self.text):
            return False
        is_sentence = len(self.words) > 4 and ends_sentence(self.text) and self.text[-2].islower()
        is_datum = self.datum and not self.has_colon and "%" not in self.text
        return not (is_sentence or is_datum or is_right_to_left(self.text))

    @cached_property
    def topic(self) -> Topic | None:
        return topic_of(self.text) if self.may_be_label else None

    @property
    def is_named(self) -> bool:
        """Whether a colon or its words say that it is a label."""
        return self.may_be_label and (self.has_colon or self.topic is not None)

    def has_type_of(self, other: "PagePhrase") -> bool:
        return self.is_bold == other.is_bold and 1 / SAME_SIZE < self.size / other.size < SAME_SIZE

    def starts_with(self, other: "PagePhrase") -> bool:
        """Whether their left edges are in line."""
        return abs(self.left - other.left) < ALIGNED * self.size

    def is_aligned_with(self, other: "PagePhrase") -> bool:
        """At the left, at the right or in the middle."""
        left, right = self.left - other.left, self.right - other.right
        return min(abs(left), abs(right), abs(left + right) / 2) < ALIGNED * self.size


@dataclass(frozen=True, eq=False)
class Pair:
    """A label and the lines of its value."""

    label: PagePhrase
    value: tuple[PagePhrase, ...]
    place: Place  # of the value
    is_sure: bool  # else it needs a sure neighbour that is set like it
    after: tuple[Word, ...] = ()  # what else stays on its line, such as a separator

    @property
    def phrases(self) -> tuple[PagePhrase, ...]:
        return self.label, *self.value

    @property
    def box(self) -> Box:
        return union(phrase.box for phrase in self.phrases)


def _pieces(word: Word) -> list[Word]:
    """Without leaders, and with a label apart from a value that touches it: "Date:12/03"."""
    texts = [text for text in LEADER.split(word.text) if text]
    if len(texts) == 1 and (glued := _GLUED.fullmatch(texts[0])):
        texts = list(glued.groups())
    if texts == [word.text] or len(texts) > 2:
        return [word]
    pieces, step, end = [], word.width / len(word.text), 0
    (_, top, _, bottom), (_, body_top, _, body_bottom) = word.box, word.body
    for text in texts:
        start = word.text.index(text, end)
        end = start + len(text)
        left, right = word.left + start * step, word.left + end * step
        box, body = (left, top, right, bottom), (left, body_top, right, body_bottom)
        pieces.append(structs.replace(word, text=text, box=box, body=body))
    return pieces


def _stretches(words: Sequence[Word]) -> list[Sequence[Word]]:
    """The words of a line, parted at each gap that is wider than a space."""
    stretches, start, end = [], 0, words[0].body[2]
    for at, word in enumerate(words):
        left, _, right, _ = word.body
        if left - end > SPACE_LIMIT * word.size:
            stretches.append(words[start:at])
            start = at
        end = right
    return [*stretches, words[start:]]


def _is_wrapped(line: Line, below: Line, measure: float) -> bool:
    """Whether its sentence runs on into the line below."""
    words = line.words
    if (
        line.width < FULL_LINE * measure
        or len(words) < NARROW_WORDS
        or ends_sentence(words[-1].text)
    ):
        return False
    goes_on = words[0].text.islower() or below.words[0].text.islower()
    return len(words) >= PROSE_WORDS or goes_on or words[-1].text.endswith(("-", "–"))


def phrases_in(lines: Sequence[Line], region: str) -> Iterator[PagePhrase]:
    """The upright phrases of one region."""
    measure, is_closed = max(line.width for line in lines), region in CLOSED
    is_wrapped = False
    for line, below in zip_longest(lines, lines[1:]):
        if line.words[0].turn or line.words[0].watermark:
            continue
        stretches, follows_prose = _stretches(line.words), is_wrapped
        is_wrapped = len(stretches) == 1 and below is not None and _is_wrapped(line, below, measure)
        if len(stretches) == 1:
            yield PagePhrase(line.words, line.box, region, is_wrapped or follows_prose or is_closed)
        else:
            for words in stretches:
                box = union([word.body for word in words])
                yield PagePhrase(tuple(words), box, region, is_closed)


class RuleIndex:
    """A page's rules, horizontal and vertical apart."""

    def __init__(self, rules: Sequence[Box]) -> None:
        self._horizontal = sorted((y0, x0, x1) for x0, y0, x1, y1 in rules if y0 == y1)
        self._vertical = sorted((x0, y0, y1) for x0, y0, x1, y1 in rules if y0 != y1)

    @staticmethod
    def _crossed(
        rules: list[tuple[float, float, float]], low: float, high: float, at: float
    ) -> list[float]:
        between = rules[bisect_left(rules, (low,)) : bisect_right(rules, (high,))]
        return [place for place, start, end in between if start <= at <= end]

    def horizontal(self, top: float, bottom: float, x: float) -> list[float]:
        """The heights of the rules that one crosses going down at `x`."""
        return self._crossed(self._horizontal, top, bottom, x)

    def vertical(self, left: float, right: float, y: float) -> list[float]:
        """The places of the rules that one crosses going right at `y`."""
        return self._crossed(self._vertical, left, right, y)


def typed_blanks(phrases: Iterable[PagePhrase]) -> Iterator[Box]:
    """The rules that rows of underscores make."""
    for word in (word for phrase in phrases for word in phrase.words if "___" in word.text):
        step, (_, _, _, y) = word.width / len(word.text), word.box
        for blank in re.finditer("___+", word.text):
            yield word.left + blank.start() * step, y, word.left + blank.end() * step, y


def middle(box: Box) -> tuple[float, float]:
    left, top, right, bottom = box
    return (left + right) / 2, (top + bottom) / 2


def cleaned(phrase: PagePhrase, rules: RuleIndex, origins: dict[Word, Word]) -> list[PagePhrase]:
    """Parted at leaders and vertical rules. `origins` gains the word that each new piece is from."""
    if phrase.is_prose and not _ONLY_LEADER.fullmatch(phrase.words[-1].text):
        return [phrase]
    if len(phrase.words) == 1 and not _MAY_BE_GLUED.search(phrase.words[0].text):
        return [phrase]
    parts: list[list[Word]] = [[]]
    led = set[Word]()
    for word in phrase.words:
        if _ONLY_LEADER.fullmatch(word.text):
            led.update(parts[-1][-1:])
            continue
        if parts[-1]:
            last = parts[-1][-1]
            gap, (_, y) = word.left - last.right, middle(word.body)
            is_ruled = gap > WIDE_SPACE * word.size and rules.vertical(last.right, word.left, y)
            if is_ruled or gap > SPACE_LIMIT * word.size:
                parts.append([])
        pieces = [word] if word.text.isalnum() else _pieces(word)
        origins.update((piece, word) for piece in pieces if piece is not word)
        parts[-1] += pieces
        if word.text.endswith(("___", "....")):
            led.add(pieces[-1])
    if len(parts) == 1 and tuple(parts[0]) == phrase.words:
        return [phrase]
    return [replace(phrase.of(words), is_led=words[-1] in led) for words in parts if words]


class PhraseIndex:
    """Answers which phrases lie beside, over and under a box."""

    def __init__(self, phrases: Iterable[PagePhrase], rules: RuleIndex) -> None:
        self.phrases = sorted(phrases, key=lambda phrase: middle(phrase.box)[1])
        self.rules = rules
        self._heights = [middle(phrase.box)[1] for phrase in self.phrases]

    def between(self, top: float, bottom: float) -> list[PagePhrase]:
        """Those whose middles lie between these heights, from the top."""
        return self.phrases[bisect_right(self._heights, top) : bisect_left(self._heights, bottom)]

    def level_with(self, box: Box) -> list[PagePhrase]:
        """From the left."""
        _, top, _, bottom = box
        height = bottom - top
        level = [
            phrase
            for phrase in self.between(top - height / 2, bottom + height / 2)
            if y_overlap(phrase.box, box) > LEVEL * min(height, phrase.height)
        ]
        return sorted(level, key=lambda phrase: phrase.left)

    def right_of(self, box: Box) -> list[PagePhrase]:
        """The nearest first."""
        x, _ = middle(box)
        return [phrase for phrase in self.level_with(box) if phrase.left > x and phrase.box != box]

    def left_of(self, box: Box) -> list[PagePhrase]:
        """The nearest first."""
        x, _ = middle(box)
        return [phrase for phrase in reversed(self.level_with(box)) if phrase.right < x]

    def under(self, box: Box, reach: float) -> PagePhrase | None:
        """The nearest that shares some of its width, and begins within `reach` of its bottom."""
        _, top, _, bottom = box
        near = self.between(bottom, bottom + reach + (bottom - top) + reach)
        first = next((phrase for phrase in near if x_overlap(phrase.box, box) > 0), None)
        return first if first and first.top - bottom < reach else None

    def over(self, box: Box, reach: float) -> PagePhrase | None:
        """Likewise above it."""
        _, top, _, bottom = box
        near = reversed(self.between(top - reach - (bottom - top) - reach, top))
        first = next((phrase for phrase in near if x_overlap(phrase.box, box) > 0), None)
        return first if first and top - first.bottom < reach else None


def with_signs_joined(phrases: Sequence[PagePhrase], rules: RuleIndex) -> list[PagePhrase]:
    """Joins what has a column of its own: "€" to its number, and a colon or a rate to its label."""
    page, joined = PhraseIndex(phrases, rules), {phrase: phrase for phrase in phrases}
    for sign in phrases:
        others = []
        if sign.words[0].text in COLONS:
            others = page.left_of(sign.box)[:1]
        elif sign.words[-1].text.endswith("%") and PERCENTAGE.fullmatch(sign.text):
            if sum(other.datum is not None for other in page.right_of(sign.box)) == 1:
                others = [p for p in page.left_of(sign.box)[:1] if p.topic in ("billing", "sum")]
        elif len(sign.words) == 1 and CURRENCY.fullmatch(sign.words[0].text):
            beside = page.right_of(sign.box)[:1] + page.left_of(sign.box)[:1]
            others = [other for other in beside if other.is_amount]
        if others and others[0] in joined:
            words = *joined.pop(sign).words, *joined[others[0]].words
            joined[others[0]] = sign.of(sorted(words, key=lambda word: word.left))
    return list(joined.values())
