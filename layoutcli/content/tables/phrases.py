"""A table's lines, cut into phrases: runs of words that belong to one cell."""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from layoutcli.content.tables.ruling import GRAZE, Rule, Rules, Ruling, covered, meets
from layoutcli.content.tables.tokens import Token, token_lines, without_leaders, without_typed_rules
from layoutcli.content.tables.view import View
from layoutcli.geometry import Box, union
from layoutcli.text.lexicon import BULLET
from layoutcli.text.words import Word

# In ems, between the ink of two words.
SPACE, FIXED_SPACE = 0.62, 1.2
MARK_REACH = 3.0  # from a bullet to its text
SUFFIX_REACH = 1.5
LEADING = 0.5
UNDERLINE_SLACK = 0.3

_NUMBER = re.compile(r"[(\[<>~±+\-–−$€£¥]*\d*[.,]?\d[\d.,]*[%)\]*]*")
_THOUSANDS = re.compile(r"\D*\d{1,3} \d{3}(?:[.,]\d+)?\D*")
# A number with at most a short unit or mark, or what stands for a missing one.
_VALUE = re.compile(
    r"[\W_]*\d[\W\d_]*(?:[eE][-+]?\d+|[^\W\d]{1,2}\W*)?"
    r"|(?:[$€£¥] ?)?[-–—−.…*†‡#]{1,3}|\(?(?:[Nn][./]?[Aa]\.?|[XZSD])\)?"
)
_CURRENCY = re.compile(r"(?:[A-Z]{0,2}\$|[€£¥₹₩])\(?|\(")
_SUFFIX = re.compile(r"\)?%\)?|\)")


class Phrase(Struct, eq=False):
    tokens: list[Token]
    left: float
    right: float
    text: str
    is_value: bool
    has_leader: bool = False
    first: int = 0  # the columns that it lies in, once they are known
    last: int = 0

    @classmethod
    def of(cls, tokens: list[Token], has_leader: bool = False) -> "Phrase":
        text, right = tokens[0].text, tokens[0].right
        for token in tokens[1:]:
            text, right = f"{text} {token.text}", max(right, token.right)
        return cls(tokens, tokens[0].left, right, text, bool(_VALUE.fullmatch(text)), has_leader)

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def bold(self) -> bool:
        return self.tokens[0].word.bold and self.tokens[-1].word.bold

    @property
    def columns(self) -> range:
        return range(self.first, self.last + 1)


class TextLine(Struct, eq=False):
    phrases: list[Phrase]
    top: float
    bottom: float

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    @property
    def size(self) -> float:
        return self.phrases[-1].tokens[-1].word.size


def _belong_together(before: Token, after: Token, opens: bool, em: float) -> bool:
    """`opens`: the first of the two begins its phrase."""
    gap = after.left - before.right
    is_near = gap <= (FIXED_SPACE if before.word.fixed_pitch else SPACE) * max(em, before.word.size)
    if before.text.isalpha() and after.text.isalpha():
        return is_near
    if opens and _CURRENCY.fullmatch(before.text):
        return bool(_VALUE.fullmatch(after.text)) or gap < SPACE * em
    if opens and BULLET.fullmatch(before.text) and not _VALUE.fullmatch(after.text):
        return gap < MARK_REACH * em
    if _SUFFIX.fullmatch(after.text) and before.text[-1].isdigit():
        return gap < SUFFIX_REACH * em
    if not is_near or (_CURRENCY.fullmatch(after.text) and _VALUE.fullmatch(before.text)):
        return False
    # In a tight table, one space parts two columns of numbers.
    are_numbers = opens and all(_NUMBER.fullmatch(token.text) for token in (before, after))
    if are_numbers and before.text[-1] not in ",.":
        return after.text[0] in "([±" or bool(_THOUSANDS.fullmatch(f"{before.text} {after.text}"))
    return True


def _line(tokens: list[Token], plumb: Rules, em: float) -> TextLine:
    tokens, led = without_leaders(tokens, em)
    if not tokens:
        return TextLine([], 0, 0)
    tallest = max(tokens, key=lambda token: min(token.bottom - token.top, em))
    line = TextLine([], tallest.top, tallest.bottom)
    runs, graze, middle = [[tokens[0]]], GRAZE * em, line.middle
    for token in tokens[1:]:
        before = runs[-1][-1]
        is_joined = (
            not (led and before in led)
            and _belong_together(before, token, len(runs[-1]) == 1, em)
            and not (plumb.all and plumb.part(before.right - graze, token.left + graze, middle))
        )
        if is_joined or token.left <= before.left:
            runs[-1].append(token)
        else:
            runs.append([token])
    line.phrases = [Phrase.of(run, bool(led) and run[-1] in led) for run in runs]
    return line


def _underlines(lines: list[TextLine], ruling: Ruling, em: float) -> set[Rule]:
    slack = UNDERLINE_SLACK * em
    return {
        rule
        for line in lines
        for rule in ruling.level.between(line.top - slack / 2, line.bottom + slack / 2)
        if any(p.left - slack <= rule.start and rule.end <= p.right + slack for p in line.phrases)
        and not all(meets(rule, end, ruling.plumb, em) for end in (rule.start, rule.end))
    }


def _loose_ends(lines: list[TextLine], level: Rules, em: float) -> set[Rule]:
    """Where shading stops within a cell: nothing lies under it, and the text beside it runs on."""
    left, _, right, _ = extent(lines)
    ends: set[Rule] = set()
    for above, line in pairwise(lines):
        rules = level.between(above.middle, line.middle)
        if rules and line.top - above.bottom < LEADING * em and covered(rules) < (right - left) / 2:
            is_clear = all(p.right < r.start or r.end < p.left for r in rules for p in line.phrases)
            ends.update(rules if is_clear and line.phrases[0].text[0].islower() else ())
    return ends


def read_lines(
    words: Sequence[Word], ruling: Ruling, view: View, em: float
) -> tuple[list[TextLine], Ruling]:
    """The lines from the top down; and the ruling, with typed rules and without idle ones."""
    worded, level, plumb = without_typed_rules(token_lines(words, view, em), em)
    down = Rules(ruling.plumb.all + plumb)
    lines = [line for tokens in worded if (line := _line(tokens, down, em)).phrases]
    lines.sort(key=lambda line: line.middle)
    idle = _underlines(lines, ruling, em) | _loose_ends(lines, ruling.level, em) if lines else ()
    across = Rules([rule for rule in ruling.level.all if rule not in idle] + level)
    return lines, Ruling(across, down)


def extent(lines: Sequence[TextLine]) -> Box:
    return union(
        (line.phrases[0].left, line.top, line.phrases[-1].right, line.bottom) for line in lines
    )
