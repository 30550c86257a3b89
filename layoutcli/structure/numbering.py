"""The numbers that headings and list items begin with."""

import re
from dataclasses import dataclass

from layoutcli.text.lexicon import any_word

_NAMED = re.compile(
    rf"(?:(?P<chapter>{any_word('chapters')})|(?P<word>{any_word('divisions')}))\s+"
    r"(?P<value>\d{1,3}(?:\.\d{1,3})*|[IVXL]+|[A-Z])(?:[A-Z]?\b)[.:]?"
    r"|[第제]\s*(?P<count>[\d一二三四五六七八九十百]+)\s*(?P<unit>[章节節条條部编장절조])"
)
_LABELLED = re.compile(r"([A-Z][A-Za-z]{2,15}) (\d{1,2})[.:]\s")  # "Goal 2: "
_DECIMAL = re.compile(
    r"(?:§ ?)?((?:\d{1,3}|[A-Z])(?:\.\d{1,3})+|\d{1,2})(\.?)(?:\s+|$|(?<=\.)(?=[^\W\d]))"
)
_COUNTED = re.compile(r"(\(?)(\d{1,3}|[A-Za-z]|[IVX]{2,5}|[ivx]{2,5})([.)])\s+")
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}


@dataclass(frozen=True, slots=True)
class Number:
    """`series` is the same for numbers that count together: "(a)" and "(b)", or "2.1" and "3.4"."""

    series: str
    path: tuple[int, ...]  # (2, 1) for "2.1"
    end: int  # where the text after it begins

    @property
    def is_decimal(self) -> bool:
        return self.series in ("1", "chapter") or len(self.path) > 1

    @property
    def is_letter(self) -> bool:
        return self.series.strip("(.)") in ("a", "A")

    @property
    def is_division(self) -> bool:
        """Whether a word says what it counts, as in "Item 8", and that is not chapters."""
        return self.series.isalpha() and self.series != "chapter"

    def follows(self, other: "Number") -> bool:
        """It is the next after `other`, or the first below it, or the next at a level above."""
        *stem, last = self.path
        depth = len(stem)
        if list(other.path[:depth]) != stem:
            return False
        return last == (other.path[depth] + 1 if len(other.path) > depth else 1)

    def lies_under(self, other: "Number") -> bool:
        depth = len(other.path)
        return other.is_decimal and len(self.path) > depth and self.path[:depth] == other.path


def roman(text: str) -> int:
    values = [_ROMAN[letter] for letter in text.upper()]
    pairs = zip(values, [*values[1:], 0], strict=True)
    return sum(-value if value < after else value for value, after in pairs)


def _letter(text: str) -> int:
    return ord(text.upper()) - ord("A") + 1


def _path(text: str) -> tuple[int, ...]:
    return tuple(int(step) if step.isdecimal() else _letter(step) for step in text.split("."))


def _is_roman(text: str) -> bool:
    return set(text.upper()) <= set(_ROMAN)


def number_of(text: str, letter_before: int = 0) -> Number | None:
    """`letter_before` tells the letter "I" that comes after "H" from the numeral."""
    if named := _NAMED.match(text):
        if named["unit"]:
            count = int(named["count"][:3]) if named["count"].isdecimal() else 0
            series = "chapter" if named["unit"] in "章장" else named["unit"]
            return Number(series, (count,), named.end())
        value = named["value"]
        path = (roman(value),) if _is_roman(value) else _path(value)
        series = "chapter" if named["chapter"] else named["word"].lower()
        return Number(series if len(path) == 1 else ".".join("1" * len(path)), path, named.end())
    if labelled := _LABELLED.match(text):
        return Number(labelled[1].lower(), (int(labelled[2]),), labelled.end())
    if decimal := _DECIMAL.match(text):
        path = _path(decimal[1].removesuffix(".0"))
        return Number(".".join("1" * len(path)), path, decimal.end())
    if counted := _COUNTED.match(text):
        opener, value, closer = counted.groups()
        if value.isdecimal():
            first, count = "1", int(value)
        elif len(value) > 1 or (value in "IVXivx" and _letter(value) != letter_before + 1):
            first, count = "i", roman(value)
        else:
            first, count = "a", _letter(value)
        first = first.upper() if value.isupper() else first
        return Number(opener + first + closer, (count,), counted.end())
    return None


def numbers_of(texts: list[str]) -> list[Number | None]:
    """The numbers of texts that follow each other."""
    numbers, letter = [], 0
    for text in texts:
        numbers.append(number := number_of(text, letter))
        if number and number.is_letter:
            (letter,) = number.path
    return numbers
