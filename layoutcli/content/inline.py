"""A passage's spans: which of its characters are bold, italic, struck, code or a link."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

from layoutcli.content.passages import Passage, Stretch, glyph_offsets
from layoutcli.geometry import Box, share_inside
from layoutcli.results.spans import Span
from layoutcli.text.lines import upright
from layoutcli.text.page_content import Content
from layoutcli.text.reflow import Spelling
from layoutcli.text.words import Word

# In ems. A word's body runs from 0.75 above its baseline to 0.2 below.
STRIKE = 0.36, 0.68  # above the body's foot: through the small letters, and not under them
THICKEST_STRIKE, SHORTEST_STRIKE = 0.2, 0.4
OVERSHOOT = 1.0  # a line that runs further past the words is a rule or part of a drawing
SLACK = 0.15  # by which a mark may fall short of a letter that it covers
INSIDE_FIELD = 0.5  # share of a word

_ALLOWED_LINK = re.compile(r"(?i:https?://|mailto:)\S.*|#page=\d+(?:&top=[\d.]+)?")
_ADDRESS_CHARACTERS = r"[^\s<>\"“”‘’«»`{}|\\^\u2e80-\uffef]"
_ADDRESS = re.compile(
    rf"(?<![\w@./-])(?:(?i:https?:)(?://|(?=\n//))|www\.(?=[\w\n])){_ADDRESS_CHARACTERS}*"
    r"|(?<![\w.+/:-])(?P<mail>[A-Za-z0-9][A-Za-z0-9_.+-]{0,63}@(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,})"
    r"(?![\w-]|:\S)"
)
_MORE_ADDRESS = re.compile(rf"\n({_ADDRESS_CHARACTERS}+)")
_WHOLE_ADDRESS = re.compile(r"(?i:https?)://(?:[^/@]+@)?(?:[\w-]+\.)*[\w-]+(?::\d+)?(?:[/?#].*)?")
_LETTER = re.compile(r"[^\W_]")

Style = tuple[str, bool | str]  # a span's field, and its value
Marked = dict[Word, list[tuple[Stretch, Style]]]  # stretches of a word's own text
BOLD, ITALIC, STRUCK, CODE = (("bold", True), ("italic", True), ("struck", True), ("code", True))


def _covered(word: Word, box: Box) -> Stretch | None:
    """The characters whose middles lie between the box's sides."""
    (left, _, right, _), (start, _, end, _) = upright(box, word.turn), upright(word.box, word.turn)
    if left >= end or right <= start:
        return None
    slack = min(SLACK * word.size, (end - start) / 2)
    before, after = (slack if letter.isalnum() else 0 for letter in (word.text[0], word.text[-1]))
    if left <= start + before and right >= end - after:
        return 0, len(word.text)
    if not (glyphs := word.glyphs):
        return (0, len(word.text)) if left < (start + end) / 2 < right else None
    inks = (upright(glyph.box, word.turn) for glyph in glyphs)
    inside = [at for at, (x0, _, x1, _) in enumerate(inks) if left < (x0 + x1) / 2 < right]
    offsets = glyph_offsets(word, glyphs)
    return (offsets[inside[0]], offsets[inside[-1] + 1]) if inside else None


class _Shelf:
    """The words of one direction, by their height on the page when it is turned to suit them."""

    def __init__(self, words: Sequence[Word], turn: int, above_foot: float) -> None:
        bodies = [upright(word.body, turn) if turn else word.body for word in words]
        levels = [
            body[3] - above_foot * word.size for body, word in zip(bodies, words, strict=True)
        ]
        order = sorted(range(len(words)), key=levels.__getitem__)
        self._levels, self._words = [levels[at] for at in order], [words[at] for at in order]

    def between(self, top: float, bottom: float) -> list[Word]:
        return self._words[bisect_left(self._levels, top) : bisect_right(self._levels, bottom)]


def _struck_by(bar: Box, turn: int, near: Sequence[Word]) -> list[tuple[Word, Stretch]]:
    left, top, right, bottom = upright(bar, turn)
    struck: list[tuple[Word, Stretch]] = []
    sides: list[float] = []
    for word in near:
        start, _, end, foot = upright(word.body, turn)
        em = word.size
        is_through = min(STRIKE) * em < foot - (top + bottom) / 2 < max(STRIKE) * em
        _, ink_top, _, ink_bottom = upright(word.box, turn)
        is_through = is_through and ink_top < (top + bottom) / 2 < ink_bottom
        is_line = bottom - top < THICKEST_STRIKE * em and right - left > SHORTEST_STRIKE * em
        if is_through and is_line and (stretch := _covered(word, bar)):
            struck.append((word, stretch))
            sides += start - OVERSHOOT * em, end + OVERSHOOT * em
    if all(word.mathematical for word, _ in struck):  # none, or the bar is a fraction's
        return []
    (word, (first, last)), *others = struck
    if not others and last - first == 1 and word.text[first].isalpha() and len(word.text) > 1:
        return []  # a letter that TeX draws with a bar, such as đ
    return struck if min(sides) <= left and right <= max(sides) else []


def _marked_words(content: Content) -> Marked:
    """What links, strike-out annotations and drawn lines make of the words under them."""
    boxes: list[tuple[Box, Style]] = [(box, STRUCK) for box in content.strikeouts]
    boxes += [
        (link.box, ("link", link.target))
        for link in content.links
        if _ALLOWED_LINK.fullmatch(link.target)
    ]
    marked: Marked = defaultdict(list)
    for turn in {word.turn for word in content.words} if boxes or content.bars else ():
        words = [word for word in content.words if word.turn == turn]
        shelf = _Shelf(words, turn, sum(STRIKE) / 2)
        reach = max([word.size for word in words]) * (max(STRIKE) - min(STRIKE)) / 2
        for box, style in boxes:
            left, top, right, bottom = upright(box, turn)
            for word in shelf.between(top, bottom):
                is_beside = not turn and (word.box[0] >= right or word.box[2] <= left)
                if not is_beside and (stretch := _covered(word, box)):
                    marked[word].append((stretch, style))
        for bar in content.bars:
            left, top, right, bottom = upright(bar, turn)
            if right - left > bottom - top and (near := shelf.between(top - reach, bottom + reach)):
                for word, stretch in _struck_by(bar, turn, near):
                    marked[word].append((stretch, STRUCK))
    return marked


def _trimmed(address: str) -> str:
    """Without the punctuation of the sentence around it."""
    while True:
        address = address.rstrip(".,;:!?'*…\n")
        opening = {")": "(", "]": "["}.get(address[-1:])
        if not opening or address.count(opening) >= address.count(address[-1]):
            return address
        address = address[:-1]


def _may_have_address(text: str) -> bool:
    return "//" in text or "www." in text or "@" in text


def printed_addresses(text: str) -> Iterator[tuple[Stretch, str]]:
    """The web and mail addresses in a text, each with its link. One may run over several lines."""
    if not _may_have_address(text):
        return
    at = 0
    while found := _ADDRESS.search(text, at):
        start, at = found.span()
        if found["mail"]:
            yield (start, at), f"mailto:{found[0]}"
            continue
        while more := _MORE_ADDRESS.match(text, at):
            if Spelling().seam(text[start:at].replace("\n", ""), more[1]) != (0, ""):
                break
            at = more.end()
        printed = _trimmed(text[start:at])
        address = "http://" * printed.startswith("www") + printed.replace("\n", "")
        if _WHOLE_ADDRESS.fullmatch(address) and printed != "www":
            yield (start, start + len(printed)), address


def _type_of(word: Word, may_be_code: bool) -> Iterator[tuple[Stretch, Style]]:
    """What its fonts say. Those of mathematical signs often claim to be bold or italic."""
    if word.mixed or word.mathematical:
        glyphs = word.glyphs
        offsets = pairwise(glyph_offsets(word, glyphs))
        parts = [
            (stretch, glyph.bold, glyph.italic, glyph.fixed_pitch)
            for glyph, stretch in zip(glyphs, offsets, strict=True)
            if not glyph.mathematical or glyph.text.isalpha()
        ]
    else:
        parts = [((0, len(word.text)), word.bold, word.italic, word.fixed_pitch)]
    for stretch, bold, italic, fixed_pitch in parts:
        if bold:
            yield stretch, BOLD
        if italic:
            yield stretch, ITALIC
        if fixed_pitch and may_be_code:
            yield stretch, CODE


def _spans_from(
    text: str, styles: dict[Style, list[Stretch]], formulas: Sequence[Span]
) -> Iterator[Span]:
    """Cuts the text wherever a style begins or ends, but never within a formula."""
    changes: defaultdict[int, list[tuple[Style, bool]]] = defaultdict(list)
    for style, stretches in styles.items():
        for start, end in stretches:
            changes[start].append((style, True))
            changes[end].append((style, False))
    formula_at = {formula.start: formula for formula in formulas}
    cuts = sorted({*changes, *formula_at, *(formula.end for formula in formulas)})
    active: dict[Style, None] = {}
    done = 0
    for start, end in pairwise(cuts):
        for style, begins in changes.get(start, ()):
            if begins:
                active[style] = None
            else:
                del active[style]
        fields: dict[str, Any] = dict(reversed(active))  # of two links, the first holds
        if formula := formula_at.get(start):
            done = formula.end
            is_struck = any(
                first <= start and done <= last for first, last in styles.get(STRUCK, ())
            )
            yield Span(start, done, struck=is_struck, latex=formula.latex)
        elif fields and start >= done:
            is_emphasis = fields.keys() <= {"bold", "italic"}
            # Markdown's readers disagree on emphasis that opens with a comma just after a formula.
            words = (
                text[start:end].lstrip(".,;:)" if is_emphasis and start == done > 0 else "").strip()
            )
            if _LETTER.search(words) or (words and not is_emphasis):
                start = text.index(words, start)
                yield Span(start, start + len(words), **fields)


class InlineStyle:
    """Gives the spans of one page's passages."""

    def __init__(self, content: Content) -> None:
        self._content, self._marked = content, _marked_words(content)

    @cached_property
    def _is_typewritten(self) -> bool:
        words = self._content.words
        return sum([word.fixed_pitch for word in words]) > len(words) * 0.9

    def _may_be_code(self, word: Word, passage_is_fixed: bool) -> bool:
        """Fixed pitch is code where it stands out from its sentence, and was not typed into a form."""
        if passage_is_fixed or self._is_typewritten or self._content.text_layer != "native":
            return False
        fields = self._content.widgets
        return not any(share_inside(word.box, field.box) > INSIDE_FIELD for field in fields)

    def is_plain(self, words: Sequence[Word], text: str) -> bool:
        """A quick test for a table's cells, of which a page may have thousands."""
        for word in words:
            is_styled = word.bold or word.italic or word.mixed or word.fixed_pitch
            if is_styled or word.mathematical or word in self._marked:
                return False
        return not _may_have_address(text)

    def spans(self, passage: Passage, formulas: Sequence[Span] = ()) -> tuple[Span, ...]:
        """In order, with these formulas among them."""
        found: defaultdict[Style, list[Stretch]] = defaultdict(list)
        marked = self._marked
        special = [
            word
            for word in passage.words
            if word.bold or word.italic or word.mixed or word.fixed_pitch or word in marked
        ]
        is_fixed = passage.label == "code" or all(word.fixed_pitch for word in passage.words)
        firsts = [formula.start for formula in formulas]
        for word in special:
            if (at := passage.starts.get(word)) is None:
                continue
            own = marked.get(word, [])
            before = bisect_right(firsts, at)
            if not before or formulas[before - 1].end < at + len(word.text):
                is_odd = word.fixed_pitch or word.mixed
                own = [*own, *_type_of(word, is_odd and self._may_be_code(word, is_fixed))]
            for (start, end), style in own:
                found[style].append((at + start, at + end))
        linked = [each for (name, _), own in found.items() if name == "link" for each in own]
        for (start, end), address in printed_addresses(passage.text):
            if not any(first < end and last > start for first, last in linked):
                found["link", address].append((start, end))
        if not found:
            return tuple(formulas)
        styles = {style: passage.joined(stretches) for style, stretches in found.items()}
        return tuple(_spans_from(passage.text, styles, formulas))
