"""The number that a cell's text stands for, where it is one beyond doubt."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from layoutcli.results.types import Cell

MOST_DIGITS = 15  # a spreadsheet and a JSON reader keep no more
CLEAR_MAJORITY = 0.9  # of the numbers that show a decimal mark

_CURRENCY = r"[A-Z]{0,2}\$|[€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|JPY|CAD|AUD|CNY|INR|SEK|NOK|DKK|PLN|kr\.?|zł"
_PRINTED = re.compile(
    rf"(?P<before>(?:[-−–+(] ?|(?:{_CURRENCY}) ?){{0,3}})"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’ ]*[0-9])?)(?P<exponent>[eE][-−+][0-9]{1,2})?(?:[.,][-–]+)?"
    rf"(?P<after>(?: ?[-−)]| ?(?:[%‰]|{_CURRENCY})){{0,3}})"
)
_UNIT = re.compile(rf"[%‰]|{_CURRENCY}")
_NIL = re.compile(rf"(?:(?:{_CURRENCY}) ?)?[-−–—]{{1,3}}(?: ?(?:%|{_CURRENCY}))?")
# By decimal mark. The digits before it are not grouped, in threes, or in India's twos and a three.
_DIGITS = {
    mark: re.compile(
        rf"(0|[1-9]\d*|[1-9]\d{{0,2}}([{other}'’ ])\d{{3}}(?:\2\d{{3}})*"
        rf"|[1-9]\d?(?:,\d\d)+,\d{{3}})?(?:[{mark}](\d+))?"
    )
    for mark, other in (".,", ",.")
}
# Account, article and telephone numbers, and dates such as 20310305.
_CODE = re.compile(r"\d{10,}|(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])")
_NOTE_MARK = re.compile(r"\([1-9]\)")
# The signs before and after the digits that make a number negative, or leave it positive.
_NEGATIVE = {("-", ""), ("", "-"), ("(", ")")}
_POSITIVE = {("", ""), ("+", "")}
_SIGNS = str.maketrans("−–", "--", " ")


@dataclass(frozen=True, slots=True)
class PrintedNumber:
    """What a text may mean: "1,204" has a value for each decimal mark, and "0,75" for one."""

    values: dict[str, Decimal]
    unit: str  # a currency, a per cent sign, or nothing
    unit_leads: bool
    is_bracketed: bool
    is_grouped: bool

    @property
    def mark(self) -> str | None:
        """The decimal mark that this text shows its writer to use."""
        if len(self.values) == 1:
            return next(iter(self.values))
        # In "$1,204" and "(1,204)", which are accountants' forms, the comma parts thousands.
        is_amount = self.is_bracketed or (self.unit_leads and self.unit in ("$", "£"))
        return "." if is_amount and abs(self.values["."]) > abs(self.values[","]) else None

    def value(self, mark: str | None) -> Decimal | None:
        """None when it depends on the decimal mark, and that is not known."""
        values = set(self.values.values())
        return values.pop() if len(values) == 1 else self.values.get(mark or "")


@lru_cache(maxsize=4096)  # each cell is read for its page, and again for its document
def printed_number(text: str) -> PrintedNumber | None:
    """None for anything but one number, with at most a sign and a currency or a per cent sign."""
    match = _PRINTED.fullmatch(" ".join(text.split()))
    if not match or sum(map(str.isdigit, match["digits"])) > MOST_DIGITS:
        return None
    before, digits, after = match["before"], match["digits"], match["after"]
    units = _UNIT.findall(before) + _UNIT.findall(after)
    signs = tuple(_UNIT.sub("", side).translate(_SIGNS) for side in (before, after))
    is_open_range = signs == ("", "-") and digits.isdigit()  # "65-", where "65,00-" is a debit
    if len(units) > 1 or signs not in _NEGATIVE | _POSITIVE or is_open_range:
        return None
    if not units and _CODE.fullmatch(digits):
        return None
    sign, exponent = "-" if signs in _NEGATIVE else "", (match["exponent"] or "").translate(_SIGNS)
    values, is_grouped = {}, False
    for mark, pattern in _DIGITS.items():
        if (parts := pattern.fullmatch(digits)) and mark not in (parts[1] or ""):
            whole = "".join(filter(str.isdigit, parts[1] or "0"))
            values[mark] = Decimal(f"{sign}{whole}.{parts[3] or ''}{exponent}")
            is_grouped |= whole != (parts[1] or "0")
    if not values:
        return None
    return PrintedNumber(
        values, "".join(units), bool(_UNIT.search(before)), "(" in before, is_grouped
    )


def is_nil(text: str) -> bool:
    """Whether it is the dash that stands where there is no number."""
    return bool(_NIL.fullmatch(text))


def _majority(marks: Iterable[str | None]) -> str | None:
    votes = Counter(mark for mark in marks if mark)
    return next((mark for mark, n in votes.items() if n >= CLEAR_MAJORITY * votes.total()), None)


def decimal_mark(words: Iterable[str]) -> str | None:
    """The one that running text uses. A bare "3.2" says nothing, since sections are numbered so."""
    texts = (word.rstrip(".,;:") for word in words if "." in word or "," in word)
    numbers = (number for text in texts if (number := printed_number(text)))
    return _majority(n.mark for n in numbers if n.unit or n.is_grouped or n.mark == ",")


def _shape(text: str) -> str:
    return re.sub(r"\d", "9", text)


def _column_numbers(column: Sequence[Cell]) -> dict[Cell, PrintedNumber]:
    """Without codes: where "0094" is one, so is "1250". Nor are "(1)" and "(2)" alone amounts."""
    codes = {_shape(cell.text) for cell in column if re.match(r"0\d", cell.text)}
    numbers = {
        cell: number
        for cell in column
        if (number := printed_number(cell.text)) and _shape(cell.text) not in codes
    }
    return {} if all(_NOTE_MARK.fullmatch(cell.text) for cell in numbers) else numbers


def _without_asides(
    numbers: dict[Cell, PrintedNumber], cells: Sequence[Cell]
) -> dict[Cell, PrintedNumber]:
    """Brackets may also hold a standard error or a share, which is not negative.

    That is likely in a column that has minus signs, in one of nothing but brackets beside it, under
    a heading in brackets such as "(%)", and in rows that have no label and nothing else.
    """
    plain = {cell.column for cell, number in numbers.items() if not number.is_bracketed}
    signed = {
        c.column for c, n in numbers.items() if not n.is_bracketed and min(n.values.values()) < 0
    }
    if signed:
        signed |= {cell.column for cell in numbers} - plain
    shares = {cell.column for cell in cells if cell.header and cell.text in ("(%)", "(SD)", "(SE)")}
    bracketed = {cell for cell, number in numbers.items() if number.is_bracketed}
    labelled = {c.row for c in cells if c.text and c not in bracketed and not is_nil(c.text)}
    return {
        cell: number
        for cell, number in numbers.items()
        if cell not in bracketed
        or "$" in number.unit
        or (cell.column not in signed | shares and cell.row in labelled)
    }


def table_mark(cells: Iterable[Cell]) -> str | None:
    """The decimal mark of these cells. A first column, which may number the rows, has no say."""
    numbers = (printed_number(cell.text) for cell in cells if cell.column and not cell.header)
    return _majority(number.mark for number in numbers if number)


def with_numbers(cells: Sequence[Cell], usual_mark: str | None = None) -> tuple[Cell, ...]:
    """The cells, each with its `number` or None. A header's cells have none.

    The decimal mark is that of the column, or else the table's, or else `usual_mark`.
    """
    columns: defaultdict[int, list[Cell]] = defaultdict(list)
    for cell in cells:
        if cell.text and not cell.header:
            columns[cell.column].append(cell)
    by_column = {index: _column_numbers(column) for index, column in columns.items()}
    numbers = _without_asides({c: n for each in by_column.values() for c, n in each.items()}, cells)
    common = _majority(number.mark for cell, number in numbers.items() if cell.column) or usual_mark
    values: dict[Cell, Decimal | None] = {}
    for index, column in by_column.items():
        held = {cell: number for cell, number in column.items() if cell in numbers}
        marks = [number.mark for number in held.values() if number.mark]
        mark = _majority(marks) if marks else common
        if index > 0 or mark == (common or mark):  # beside "0,75", a row's "1.2" is no number
            values |= {cell: number.value(mark) for cell, number in held.items()}
    found = (_as_json(values.get(cell)) for cell in cells)
    return tuple(
        cell if cell.number == number else replace(cell, number=number)
        for cell, number in zip(cells, found, strict=True)
    )


def _as_json(value: Decimal | None) -> int | float | None:
    if value is None:
        return None
    return int(value) if value.as_tuple().exponent == 0 else float(value)


def exact_number(cell: Cell) -> Decimal | None:
    """The cell's `number`, with as many decimal places as are printed."""
    if cell.number is None:
        return None
    number = printed_number(cell.text)
    values = number.values.values() if number else ()
    return next((v for v in values if float(v) == cell.number), Decimal(str(cell.number)))
