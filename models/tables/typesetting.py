"""Sets a table's contents in a random style, straight to words and rules. Lengths are in ems."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, groupby
from typing import NamedTuple

from reportlab.pdfbase.pdfmetrics import stringWidth

from layoutcli.geometry import Box, grown, union
from layoutcli.text.lexicon import is_caseless
from layoutcli.text.words import Word
from models.pagegen.dice import Dice
from models.tables.contents import Contents, Entry
from models.tables.truth import KnownTable, Place

SIZE = 10  # points to an em
ASCENT, DESCENT = 0.75, 0.2  # of a word's body
SHARES = {"left": 0, "top": 0, "centre": 0.5, "right": 1, "bottom": 1}


class Line(NamedTuple):
    words: list[str]
    indent: float
    is_full: bool  # the cell's edge ended it
    top: float  # below that of the cell's first line


@dataclass(frozen=True)
class Look:
    font: str
    space: float
    leading: float
    padding: float  # at each side of a cell
    row_gap: float
    row_rules: str  # all, groups, totals, some columns or none
    column_rules: str  # all, stub, groups, header or none
    header_rules: str  # under a heading of several columns: full, short or none
    has_header_rule: bool
    has_frame: bool

    @property
    def is_spaced(self) -> bool:
        return self.row_rules == "all" or self.row_gap > 0.45


def look_of(dice: Dice) -> Look:
    font = dice.weighted({"Helvetica": 5, "Times-Roman": 4.2, "Courier": 0.9})
    rules = dice.weighted({
        ("all", "all"): 26, ("all", "none"): 14, ("none", "none"): 30, ("none", "all"): 7,
        ("groups", "none"): 5, ("groups", "all"): 4, ("totals", "none"): 5, ("none", "stub"): 1.5,
        ("none", "groups"): 2, ("all", "groups"): 1.5, ("groups", "groups"): 1.5,
        ("none", "header"): 1.5, ("some columns", "all"): 1.5, ("some columns", "none"): 1,
    })  # fmt: skip
    is_ruled = rules[0] == "all"
    padding = math.exp(dice.uniform(-1.7, 0) if rules[1] == "all" else dice.uniform(-1.8, 0.6))
    return Look(
        font=font,
        space=0.6 if font == "Courier" else dice.uniform(0.2, 0.32),
        leading=dice.pick(dice.uniform(1.1, 1.25), dice.uniform(1.1, 1.25), dice.uniform(1, 1.6)),
        padding=max(padding, 0.3) if font == "Courier" else padding,
        row_gap=0 if not is_ruled and dice.chance(0.42) else math.exp(dice.uniform(-2.3, 0.5)),
        row_rules=rules[0],
        column_rules=rules[1],
        header_rules="full" if rules[1] != "none" else dice.pick("short", "short", "full", "none"),
        has_header_rule=is_ruled or dice.chance(0.8),
        has_frame=dice.chance(0.85 if rules[1] == "all" else 0.1),
    )  # fmt: skip


@cache
def _width(text: str, font: str) -> float:
    if is_caseless(text):
        return len(text)
    return float(stringWidth("".join(c if c.isascii() else "n" for c in text), font, 1))


def _is_item(words: list[str]) -> bool:
    return bool(words) and len(words[0]) <= 2 and not words[0][-1].isalnum()


class Typesetter:
    def __init__(self, table: Contents, look: Look, dice: Dice) -> None:
        self.table, self.look, self.dice = table, look, dice
        self.entries = sorted(table.entries, key=lambda e: (e.place.row, e.place.column))
        self.bold = {
            r
            for r, p in (
                ("header", 0.6),
                ("title", 0.8),
                ("section", 0.5),
                ("total", 0.5),
                ("group", 0.2),
                ("stub", 0.1),
            )
            if dice.chance(p)
        }
        self.italic = {role for role in ("header", "section", "stub") if dice.chance(0.1)}
        self.header_align = dice.pick("centre", "centre", None, None, None, "left")
        self.wide_align = dice.weighted(
            {"centre": 8, "left": 0.2 if look.header_rules == "none" else 2}
        )
        self.section_align = dice.pick("left", "left", "left", "centre")
        self.title_align = dice.pick("left", "centre")
        self.total_align = dice.pick("left", "right")
        self.header_valign = dice.pick("top", "bottom", "bottom", "centre")
        self.valign = dice.pick(
            "top",
            "top",
            "top",
            "centre",
            "centre" if look.is_spaced else "top",
            "bottom" if look.is_spaced or table.kind == "statistics" else "top",
        )
        if table.kind == "accounts":
            self.valign = dice.pick("bottom", "bottom", self.valign)
        self.group_valign = dice.pick("top", "centre")
        self.hang = dice.pick(0, 0, dice.uniform(0.4, 1.5))
        self.justifies, self.hyphenates = dice.chance(0.12), dice.chance(0.2)
        self.has_leaders = table.kind in ("accounts", "statistics") and dice.chance(0.08)
        self.has_runs_on = any(entry.runs_on for entry in self.entries)
        self.sizes = {
            role: dice.pick(1, 1, 1, dice.uniform(0.85, 1.15))
            for role in ("header", "title", "note")
        }
        widest = 1.3 if look.row_rules == "all" else look.row_gap / 2
        self.paragraph_gap = dice.pick(0, dice.uniform(0, widest))
        self.stray_tabs = dice.pick(0, 0, 0, 0.1) * (look.column_rules == "all")
        self.tab = dice.pick(0, dice.uniform(0, 1.5))  # after a bullet
        drop = dice.pick(0, 0, 0, 0, 0.15, 0.3) * min(1, 2 * look.row_gap)
        self.drops = [dice.uniform(-drop, drop) for _ in table.aligns]
        # A region may take in a caption or a note, which then lie outside the table's rules.
        outside = (
            {e.place.row for e in self.entries if e.role in ("title", "note")}
            if dice.chance(0.5)
            else set()
        )
        self.ruled_rows = range(0 in outside, table.rows - (table.rows - 1 in outside))
        self.xs = [0, *accumulate(self._column_widths())]
        self.lines = {entry: self._wrapped(entry) for entry in self.entries}
        self.ys = [0, *accumulate(self._row_heights())]

    def _length(self, words: list[str]) -> float:
        look = self.look
        return sum(_width(word, look.font) + look.space for word in words) - look.space

    def _column_widths(self) -> list[float]:
        dice, count = self.dice, self.table.columns
        body, head, least = ([1.0] * count for _ in range(3))
        for entry in self.entries:
            column, natural = entry.place.column, head if entry.role == "header" else body
            if column == entry.place.last_column and entry.text:
                apart = entry.sign + entry.suffix
                extra = entry.indent + self._length([apart, ""]) * bool(apart)
                longest = max(self._length(line.split()) for line in entry.text.split("\n"))
                natural[column] = max(natural[column], longest + extra)
                is_whole = self.table.kind != "prose" and entry.role != "header" and longest < 9
                word = max(_width(word, self.look.font) for word in entry.text.split())
                least[column] = max(
                    least[column],
                    (longest if is_whole and not entry.text[0].isalpha() else word) + extra,
                )
        limit, head_limit = (
            dice.pick(dice.uniform(6, 16), dice.uniform(12, 30), 36),
            dice.pick(0, 5, 9, 20),
        )
        widths = [
            max(word, min(text, limit * dice.uniform(0.7, 1.3)), min(name, head_limit))
            for word, text, name in zip(least, body, head, strict=True)
        ]
        if dice.chance(0.25) and count > 2:
            widths[1:] = [max(w, min(max(widths[1:]), 9)) for w in widths[1:]]
        slack = dice.pick(0, 0, 0, 1, 3, 7)
        widths = [width + 2 * self.look.padding + slack * dice.random() for width in widths]
        # Numbers that are flush right may stand in the middle of their column, as at a decimal tab.
        share = dice.pick(0, 0, 0.5, dice.random())
        self.insets = [
            share * max(0, w - 2 * self.look.padding - text)
            for w, text in zip(widths, body, strict=True)
        ]
        widths[0] += dice.pick(0, 0, 0, dice.uniform(0, 12))
        return widths

    def _room(self, entry: Entry) -> tuple[float, float]:
        place, padding = entry.place, self.look.padding
        return self.xs[place.column] + padding + entry.indent, self.xs[
            place.last_column + 1
        ] - padding

    def _wrap(self, paragraph: str, room: float, hang: float, top: float) -> Iterator[Line]:
        look, words = self.look, paragraph.split()
        hang = self._length(words[:1]) + look.space if _is_item(words) else hang
        line: list[str] = []
        indent = used = 0.0
        for word in words:
            width, half = _width(word, look.font), len(word) // 2
            if line and indent + used + width > room + 0.01:
                fits_half = half > 3 and word.isalpha() and indent + used + width * 0.65 < room
                if self.hyphenates and fits_half:
                    line, word = [*line, word[:half] + "-"], word[half:]
                yield Line(line, indent, True, top)
                line, used, indent, top = [], 0, hang, top + look.leading
            line.append(word)
            used += _width(word, look.font) + look.space
        yield Line(line, indent, False, top)

    def _wrapped(self, entry: Entry) -> list[Line]:
        left, right = self._room(entry)
        hang = self.hang * (entry.role != "header" and self._align(entry) == "left")
        paragraphs = [(text, right) for text in entry.text.split("\n")]
        paragraphs += [(text, max(right, self.xs[-2])) for text in entry.runs_on.splitlines()]
        lines: list[Line] = []
        for text, end in paragraphs:
            top = lines[-1].top + self.look.leading + self.paragraph_gap if lines else 0
            lines += self._wrap(text, end - left, hang, top)
        return lines

    def _height(self, entry: Entry) -> float:
        return self.lines[entry][-1].top + self.look.leading + self.look.row_gap

    def _row_heights(self) -> list[float]:
        dice, look, table = self.dice, self.look, self.table
        heights = [0.0] * table.rows
        for entry in sorted(self.entries, key=lambda e: e.place.last_row - e.place.row):
            first, last = entry.place.row, entry.place.last_row
            needed = self._height(entry)
            heights[last] += max(0, needed - sum(heights[first : last + 1]))
        uneven = dice.pick(0, 0, 0, 0.1, 1) * (look.row_rules == "all")
        heights = [max(h, look.leading + look.row_gap) + uneven * dice.random() for h in heights]
        # Space above a row: after the header's rules, before groups and totals, or every few rows.
        self.above = [0.0] * (table.rows + 1)
        header_gap, group_gap = (
            dice.pick(0, 0.3, dice.uniform(0, 1.2)),
            dice.pick(0, 0, dice.uniform(0.2, 1.4)),
        )
        every = dice.pick(5, *[999] * 15)
        for row in range(1, table.rows):
            if row <= table.header:
                self.above[row] = header_gap * (row == table.header or look.header_rules != "none")
            elif row in table.group_starts or (row - table.header) % every == 0:
                self.above[row] = group_gap
        return [height + above for height, above in zip(heights, self.above, strict=False)]

    def _align(self, entry: Entry) -> str:
        place = entry.place
        own = self.table.aligns[place.column]
        if place.column == place.last_column:
            is_heading = entry.role == "header" and place.column > 0
            return (self.header_align or own) if is_heading else own
        if entry.role == "title":
            return self.title_align
        return {
            "header": self.wide_align, "total": self.total_align,
            "section": "centre" if place.column and self.table.kind != "invoice" else self.section_align,
            "shared": "centre",
        }.get(entry.role, "left")  # fmt: skip

    def _valign(self, entry: Entry) -> str:
        if entry.role == "header":
            return self.header_valign
        if entry.role == "group":
            return self.group_valign
        return "top" if self.has_runs_on else self.valign

    def _word(self, text: str, x: float, baseline: float, role: str) -> Word:
        """Its ink stops a little short of its advance, most of all at a "1" or a full stop."""
        dice, font, size = self.dice, self.look.font, self.sizes.get(role, 1)
        left = x + dice.random() * 0.06 + 0.06 * (text[0] == "1")
        right = max(
            x + 0.2, x + _width(text, font) - dice.random() * 0.07 - 0.1 * (text[-1] in "1.,")
        )
        top, bottom = baseline - ASCENT * size, baseline + DESCENT * size
        body = (SIZE * left, SIZE * top, SIZE * right, SIZE * bottom)
        is_bold, is_italic = role in self.bold, role in self.italic
        return Word(text, body, body, SIZE * size, is_bold, 0, font == "Courier", is_italic)

    def _line(self, entry: Entry, line: Line, role: str) -> Iterator[tuple[str, float]]:
        """Each word, and where it begins."""
        look, place, align = self.look, entry.place, self._align(entry)
        left, right = self._room(entry)
        spare = right - left - line.indent - self._length(line.words)
        spaces = [look.space] * len(line.words)
        if align == "left" and len(spaces) > 1 and spare > 0:
            if self.justifies and line.is_full:
                spaces = [look.space + spare / (len(spaces) - 1)] * len(spaces)
            elif _is_item(line.words):
                spaces[0] += min(spare, self.tab)
            elif self.dice.chance(self.stray_tabs):
                spaces[-2] += min(spare, self.dice.uniform(0.3, 3))
        x = left + line.indent + spare * SHARES[align]
        if align == "right" and role != "header" and place.column == place.last_column:
            x -= self.insets[place.column] + bool(entry.suffix)
        if entry.sign and line.top == 0:
            yield entry.sign, min(left, x - self._length([entry.sign, ""]))
        for text, space in zip(line.words, spaces, strict=True):
            yield text, x
            x += _width(text, look.font) + space
        if entry.suffix and line.top == 0 and x < right:
            yield entry.suffix, right + look.padding * self.tab / 2
        is_led = self.has_leaders and role == "stub" and line is self.lines[entry][-1]
        if is_led and line.words and right - x > 3:
            yield "." * int((right - x) / _width(".", look.font)), x

    def _words(self, entry: Entry) -> Iterator[Word]:
        look, place = self.look, entry.place
        top, bottom = self.ys[place.row] + self.above[place.row], self.ys[place.last_row + 1]
        top += (bottom - top - self._height(entry)) * SHARES[self._valign(entry)]
        baseline = top + (look.row_gap + look.leading - 1) / 2 + ASCENT + self.drops[place.column]
        role = "stub" if entry.role == "body" and place.column == 0 else entry.role
        for line in self.lines[entry]:
            for text, x in self._line(entry, line, role):
                yield self._word(text, x, baseline + line.top, role)

    def _owners(self) -> dict[tuple[int, int], Entry]:
        return {
            (row, column): entry
            for entry in self.entries
            for row in range(entry.place.row, entry.place.last_row + 1)
            for column in range(entry.place.column, entry.place.last_column + 1)
        }

    def _horizontal_rules(self) -> Iterator[Box]:
        dice, look, table, owners = self.dice, self.look, self.table, self._owners()
        totals = {entry.place.row for entry in self.entries if entry.role == "total"}
        groups = table.group_starts | totals
        if len(groups) < 2:
            groups |= set(range(table.header, table.rows, dice.randint(3, 9)))
        if dice.chance(0.4):
            groups |= {e.place.row + 1 for e in self.entries if e.role == "section"}
        some = dice.pick(
            range(1, table.columns),
            range(1, table.columns),
            range(table.columns - 1, table.columns),
        )
        has_ends = look.has_frame or dice.chance(0.7 * look.has_header_rule)
        is_broken = look.column_rules == "none" and dice.chance(
            0.6 if table.kind == "accounts" else 0.08
        )
        skips_stub = look.column_rules == "none" and dice.chance(
            0.4 if table.kind == "accounts" else 0.05
        )
        over_total = dice.chance(0.5)

        def is_ruled(row: int, column: int) -> bool:
            above, below = owners.get((row - 1, column)), owners.get((row, column))
            if not self.ruled_rows.start < row < self.ruled_rows.stop:
                return has_ends and row in (self.ruled_rows.start, self.ruled_rows.stop)
            if above is below and above:
                return False
            if row < table.header:
                return look.header_rules != "none"
            if row == table.header:
                return look.has_header_rule and not (skips_stub and column == 0)
            return {
                "all": True, "groups": row in groups, "some columns": column in some or row in table.group_starts,
                "totals": (row in totals or row - 1 in totals) and column >= min(1, table.columns - 1),
                "none": over_total and row in totals,
            }[look.row_rules]  # fmt: skip

        def piece(row: int, column: int) -> object:
            """Neighbours that have the same one share a rule."""
            if 0 < row < table.header and look.header_rules == "short":
                return owners.get((row - 1, column))
            is_inner = 0 < row < table.rows and (look.row_rules != "all" or row == table.header)
            return column if is_broken and is_inner else None

        for row in range(table.rows + 1):
            y = self.ys[row] + self.above[row] / 2
            marks = [(is_ruled(row, c), piece(row, c)) for c in range(table.columns)]
            for (ruled, own), run in groupby(range(table.columns), marks.__getitem__):
                columns, inset = list(run), (own is not None) * look.padding * dice.pick(1, 1, 0.5)
                if ruled:
                    yield self.xs[columns[0]] + inset, y, self.xs[columns[-1] + 1] - inset, y

    def _vertical_rules(self) -> Iterator[Box]:
        dice, look, table, owners = self.dice, self.look, self.table, self._owners()
        wide = [
            e.place
            for e in self.entries
            if e.role == "header" and e.place.column < e.place.last_column
        ]
        groups = {1, *(p.column for p in wide), *(p.last_column + 1 for p in wide)}
        groups |= set() if wide else set(dice.sample(range(table.columns), table.columns // 2))
        whole_header = look.column_rules == "header" or (
            look.column_rules == "groups" and dice.chance(0.3)
        )
        bare_header = look.column_rules == "all" and look.row_rules != "all" and dice.chance(0.15)

        def is_ruled(row: int, column: int) -> bool:
            before, after = owners.get((row, column - 1)), owners.get((row, column))
            if row not in self.ruled_rows:
                return False
            if column in (0, table.columns):
                return look.has_frame
            if (before is after and before) or (bare_header and row < table.header):
                return False
            kinds = {"all": True, "stub": column == 1, "groups": column in groups}
            return kinds.get(look.column_rules, False) or (whole_header and row < table.header)

        for column, x in enumerate(self.xs):
            marks = [is_ruled(row, column) for row in range(table.rows)]
            for ruled, run in groupby(range(table.rows), marks.__getitem__):
                first, *_, last = [*run] * 2
                if ruled:
                    yield (
                        x,
                        self.ys[first] + self.above[first] / 2,
                        x,
                        self.ys[last + 1] + self.above[last + 1] / 2,
                    )

    def _seen_place(self, entry: Entry, words: list[Word]) -> Place:
        """A span that nothing on the page shows is no span."""
        place, look = entry.place, self.look
        if (
            entry.role == "group"
            and self.group_valign == "top"
            and look.row_rules in ("none", "totals")
        ):
            lowest = max(word.body[3] for word in words) / SIZE
            return (
                place
                if lowest > self.ys[place.row + 1] + ASCENT
                else place._replace(last_row=place.row)
            )
        if entry.role in ("section", "total", "note") and look.column_rules != "all":
            left, _, right, _ = union(word.body for word in words)
            first, last = (sum(x <= side / SIZE for x in self.xs[1:-1]) for side in (left, right))
            if self._align(entry) != "centre" and (first == last or entry.role == "total"):
                return place._replace(column=first, last_column=last)
        return place

    def known_table(self) -> KnownTable:
        dice = self.dice
        words, places = [], []
        for entry in self.entries:
            if own := list(self._words(entry)):
                words += own
                places += [self._seen_place(entry, own)] * len(own)
        rules = [
            (SIZE * x0, SIZE * y0, SIZE * x1, SIZE * y1)
            for x0, y0, x1, y1 in (*self._horizontal_rules(), *self._vertical_rules())
        ]
        held = [word.body for word in words] + rules * dice.chance(0.7)
        return KnownTable(
            words, places, rules, grown(union(held), dice.uniform(0, 5)), self.table.header
        )
