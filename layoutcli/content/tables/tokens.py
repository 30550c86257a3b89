"""A table's words, line by line, without the marks that only draw: leaders and typed rules."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from layoutcli.content.tables.ruling import Rule
from layoutcli.content.tables.view import View
from layoutcli.geometry import union
from layoutcli.text.lines import lines_of, runs_of
from layoutcli.text.words import Word

FEWEST_MARKS = 4  # three dots are an ellipsis, and three dashes a missing value
DOT_SPACING = 1.2  # ems
DOT_WIDTH = 0.5  # of a letter's

_DOTS = ".·…․‥"
_TYPED_RULE = re.compile(r"[-=_+|:–—─-╿]+")
_TYPED_BAR = frozenset("|│┃║")
_MAY_LEAD = re.compile(f"[{_DOTS}] ?[{_DOTS}]| [{_DOTS}]")  # not a full stop or a decimal point
_INNER_LEADER = re.compile(rf"(.*[{_DOTS}]{{{FEWEST_MARKS}}})([^{_DOTS}]+(?:\.\d+)?)")


class Token(Struct, frozen=True, gc=False):
    left: float
    top: float
    right: float
    bottom: float
    text: str  # the word's, less any leader
    word: Word


def token_lines(words: Sequence[Word], view: View, em: float) -> list[list[Token]]:
    turned = [word for word in words if word.turn != view.turn]
    level = [word for word in words if word.turn == view.turn] if turned else words
    lines = [
        [Token(*view.from_page(word.body), word.text, word) for word in line.words]
        for line in lines_of(level)
    ]
    # A label that is turned on its side counts as a word at its middle.
    for run in runs_of(turned):
        left, top, right, bottom = view.from_page(union(word.body for word in run.words))
        middle = (top + bottom) / 2
        box = (left, middle - em / 2, right, middle + em / 2)
        lines.append([Token(*box, word.text, word) for word in run.words])
    return [line[::-1] for line in lines] if view.mirrored else lines


def without_typed_rules(
    lines: list[list[Token]], em: float
) -> tuple[list[list[Token]], list[Rule], list[Rule]]:
    """The lines without the rules that are typed in dashes and bars; and those, level and plumb."""
    kept, level, plumb = [], [], []
    for tokens in lines:
        is_rule = all(_TYPED_RULE.fullmatch(token.text) for token in tokens)
        if is_rule and max(len(token.text) for token in tokens) >= FEWEST_MARKS:
            level += [Rule((t.top + t.bottom) / 2, t.left, t.right) for t in tokens]
            continue
        bars = [t for t in tokens if t.word.fixed_pitch and t.text in _TYPED_BAR]
        plumb += [Rule((t.left + t.right) / 2, t.top - em / 2, t.bottom + em / 2) for t in bars]
        kept.append([token for token in tokens if token not in bars] if bars else tokens)
    return kept, level, plumb


def _x_after(token: Token, count: int) -> float:
    """About where the first so many characters end."""
    widths = [DOT_WIDTH if letter in _DOTS else 1 for letter in token.text]
    return token.left + (token.right - token.left) * sum(widths[:count]) / sum(widths)


def _cut_after_leaders(tokens: list[Token]) -> Iterator[Token]:
    """A leader that runs right up to its number makes one word of two cells."""
    for token in tokens:
        if len(token.text) > FEWEST_MARKS and (match := _INNER_LEADER.fullmatch(token.text)):
            x = _x_after(token, match.end(1))
            yield replace(token, text=match[1], right=x)
            yield replace(token, text=match[2], left=x)
        else:
            yield token


def _dots_end(tokens: list[Token], start: int, em: float) -> int:
    """The index after the run of dots that follows this token."""
    end = start + 1
    while (
        end < len(tokens)
        and not tokens[end].text.strip(_DOTS)
        and tokens[end].left - tokens[end - 1].right < DOT_SPACING * em
    ):
        end += 1
    return end


def without_leaders(tokens: list[Token], em: float) -> tuple[list[Token], set[Token]]:
    """The tokens that are no leader, and those of them that one follows."""
    if not _MAY_LEAD.search(" ".join([token.text for token in tokens])):
        return tokens, set()
    tokens = list(_cut_after_leaders(tokens))
    kept: list[Token] = []
    led, at = set(), 0
    while at < len(tokens):
        token, end = tokens[at], _dots_end(tokens, at, em)
        stem = token.text.rstrip(_DOTS)
        if end == at + 1 and stem == token.text:
            kept.append(token)
        else:
            dots = "".join(each.text for each in tokens[at:end])[len(stem) :].replace("…", "...")
            # After a long entry there is room for only a dot or two before the number.
            is_remnant = (
                at + 1 < end < len(tokens)
                and stem[-1:].isalpha()
                and not tokens[end].text[0].isalpha()
            )
            if len(dots) < FEWEST_MARKS and not is_remnant:
                kept += tokens[at:end]
            else:
                if stem:
                    kept.append(replace(token, text=stem, right=_x_after(token, len(stem))))
                led.update(kept[-1:])
        at = end
    return kept, led
