"""Makes up the cells of a table: statistics, accounts, invoices, lists and prose."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from models.pagegen.dice import Dice
from models.tables.entries import NOTES, UNITS, Maker, Writer
from models.tables.truth import KnownTable, Place


@dataclass(eq=False)
class Entry:
    """One cell."""

    place: Place
    text: str
    role: str = "body"  # or header, title, section, group, total, note
    indent: float = 0  # ems
    sign: str = ""  # a currency sign that stands apart, at the cell's left
    suffix: str = ""  # a colon that stands apart, at its right
    runs_on: str = ""  # further lines, which may run under the next columns


@dataclass
class Contents:
    kind: str
    aligns: list[str]  # for each column: left, centre or right
    entries: list[Entry] = field(default_factory=list)
    header: int = 0
    rows: int = 0
    group_starts: set[int] = field(default_factory=set)

    @property
    def columns(self) -> int:
        return len(self.aligns)

    def add_row(self, texts: list[str], role: str = "body") -> list[Entry]:
        row = [Entry(Place(self.rows, self.rows, c, c), text, role) for c, text in enumerate(texts)]
        self.entries += row
        self.rows += 1
        return row

    def add_across(self, text: str, role: str, first: int = 0) -> None:
        self.entries.append(Entry(Place(self.rows, self.rows, first, self.columns - 1), text, role))
        self.rows += 1

    def merge(self, place: Place, text: str, role: str) -> None:
        """Unless that would cut a cell which spans already."""
        inside = [
            entry
            for entry in self.entries
            if entry.place.row <= place.last_row and place.row <= entry.place.last_row
            if entry.place.column <= place.last_column and place.column <= entry.place.last_column
        ]
        if all(
            e.place.row == e.place.last_row and e.place.column == e.place.last_column
            for e in inside
        ):
            self.entries = [entry for entry in self.entries if entry not in inside]
            self.entries.append(Entry(place, text, role))


def _column_names(writer: Writer, are_values: bool) -> Maker:
    dice = writer.dice
    longest, noted = dice.pick(1, 2, 2, 3, 5, 8), dice.pick(0, 0, 0, 0.4, 1)
    case = dice.pick(writer.case, writer.case, "title", "upper", "sentence")

    def name() -> str:
        note = dice.pick(" ", "\n") + dice.choice(NOTES) if dice.chance(noted) else ""
        return writer.label(1, longest, case) + note

    if not are_values or dice.chance(0.6):
        return name
    return dice.pick(
        writer.year, writer.year, writer.date(), writer.counter(), writer.code(),
        lambda: dice.pick("n", "%", "N", "SD", "p", "95% CI", "Mean", "No.", "M", "β", "p-value"),
        lambda: f"{writer.whole(2)}{dice.pick('%', ' mg', '–24', '+')}",
        lambda: f"{writer.label(1, 2)}\n{writer.year()}",
        dice.pick(writer.number(1, 1), lambda: f"{writer.whole(5)}–\n{writer.whole(5)}"),
        lambda: f"{writer.label(1, 2)}\n{dice.pick(writer.label(1, 2), writer.date()())}",
    )  # fmt: skip


def _add_header(
    table: Contents,
    writer: Writer,
    stubs: int,
    depth: int,
    are_values: bool,
    is_spaced: bool = False,
) -> None:
    """`depth` rows of headings, each over the columns of those below it."""
    dice = writer.dice
    if depth and dice.chance(0.1):
        table.add_across(dice.pick("", "Table 2. ") + writer.label(2, 24), "title")
    top, bottom = table.rows, table.rows + depth - 1
    names, wide_names = (_column_names(writer, are_values) for _ in range(2))

    singles = dice.pick(0, 0.1, 0.3, 0.75)

    def head(first: int, stop: int, row: int) -> None:
        size = dice.pick(2, 2, 3, 4, (stop - first) // 2, stop - first)
        column = first
        while column < stop:
            is_single = row == bottom or (stop - first > 2 and dice.chance(singles))
            span = 1 if is_single else min(max(size + dice.pick(0, 0, 0, 0, 1), 2), stop - column)
            place = Place(row, row if span > 1 else bottom, column, column + span - 1)
            table.entries.append(Entry(place, wide_names() if span > 1 else names(), "header"))
            if span > 1:
                head(column, column + span, row + 1)
            column += span

    if depth:
        for column in range(stubs):
            text = "" if dice.chance(0.35 if are_values else 0.08) else writer.label(1, 3)
            table.entries.append(Entry(Place(top, bottom, column, column), text, "header"))
        head(stubs, table.columns, top)
        table.rows += depth
        if are_values and dice.chance(0.05):
            table.add_across(f"({writer.label(1, 5, 'lower')})", "header", stubs)
        elif is_spaced and dice.chance(0.05):  # units, in a row of their own
            units = [dice.choice((*NOTES, *UNITS, "")) for _ in range(stubs, table.columns)]
            table.add_row([""] * stubs + units, "header")
    table.header = table.rows


def _depth(dice: Dice, value_columns: int, none: float) -> int:
    return dice.weighted(
        {0: none, 1: 6, 2: 3.5 * (value_columns > 1), 3: 1.2 * (value_columns > 3)}
    )


def _add_body(
    table: Contents,
    writer: Writer,
    makers: list[Maker],
    rows: int,
    under: list[Maker] | None = None,
) -> None:
    """Plain rows, or groups of them: under a heading, or beside a label in the first column.

    `under` makes a second row for each, as of standard errors.
    """
    dice = writer.dice
    grouping = dice.weighted(
        {"none": 5, "sections": 2.3, "sums": 0.7, "labels": 2.5 if table.columns > 2 else 0.7}
    )
    indent, colon = dice.pick(0, dice.uniform(0.5, 2)), dice.pick("", "", ":")
    first, label = dice.pick(0, 0, 0, 0, 1), writer.labels(dice.pick(2, 3, 6, 16))
    shared = dice.pick(None, None, table.columns - 1, dice.randrange(table.columns))
    size = dice.pick(0, 0, 0, 2, 2, 3, 4, 8)
    while rows > 0:
        count = rows if grouping == "none" else min(rows, size or dice.randint(1, 7))
        table.group_starts.add(table.rows)
        is_headed = grouping == "sections" and dice.chance(0.8)
        if is_headed:
            table.add_across(writer.label(1, 7) + colon, "section", min(first, table.columns - 1))
            if shared and not first and dice.chance(0.3):  # such as a p-value for the whole group
                table.entries[-1].place = Place(table.rows - 1, table.rows - 1, 0, shared - 1)
                place = Place(table.rows - 1, table.rows - 1, shared, shared)
                table.entries.append(Entry(place, makers[shared]()))
        if grouping == "sums":
            table.add_row([make() for make in makers], "total")
        top = table.rows
        for _ in range(count):
            table.add_row([make() for make in makers])[0].indent = indent * (
                is_headed or grouping == "sums"
            )
            if under:
                table.add_row([make() for make in under])
        if grouping == "labels":
            table.merge(Place(top, table.rows - 1, 0, 0), label(), "group")
            if shared and shared != table.columns // 2:
                table.merge(Place(top, table.rows - 1, shared, shared), makers[shared](), "group")
        rows -= count


def statistics(writer: Writer, is_spaced: bool, is_ruled: bool) -> Contents:
    dice = writer.dice
    stubs, count = dice.pick(1, 1, 1, 1, 2, 2, 3), dice.skewed(1, dice.pick(5, 8, 14))
    align = dice.pick("right", "right", "centre", "centre", "left")
    table = Contents(
        "statistics", [dice.pick("left", "left", "left", align)] * stubs + [align] * count
    )
    _add_header(table, writer, stubs, _depth(dice, count, 0.9), True, is_spaced)
    empty = dice.pick(0, 0, 0, 0.1, 0.3, 0.6)
    kinds = [writer.statistic() for _ in range(dice.pick(1, 1, 2, 3, count))]
    if dice.chance(0.13):
        kinds, empty = [writer.marks()], dice.pick(0, 0.5, 0.8, 0.9)
    elif dice.chance(0.15):  # each row has a quantity of its own
        pool = kinds + [writer.statistic() for _ in range(3)]
        kinds = [lambda: pool[table.rows % len(pool)]()]
    elif is_ruled and dice.chance(0.12):
        above, below = writer.number(), writer.number(1, 2)
        kinds = [lambda: f"{above()}\n({below()})"]
    makers = [
        dice.pick(writer.labels(dice.pick(2, 4, 9)), writer.labels(), writer.labels(5),
                  dice.pick(writer.names, writer.code, writer.date, writer.counter, writer.statistic)())
        for _ in range(stubs)
    ]  # fmt: skip
    makers += [writer.with_gaps(kinds[column % len(kinds)], empty) for column in range(count)]
    if dice.chance(0.15):  # words among the numbers
        makers[dice.randrange(stubs, table.columns)] = writer.labels()
    if count > 2 and dice.chance(0.08):  # columns that nobody filled in
        for column in dice.sample(range(stubs, table.columns), 2):
            makers[column] = str
    rows = dice.skewed(2, 26) if dice.chance(0.96) else dice.randint(26, 55)
    if dice.chance(0.09):  # standard errors, in rows of their own
        error, form = writer.number(1, 2), dice.pick("({})", "({})", "[{}]", "({}, {})")
        errors = writer.with_gaps(lambda: form.format(error(), error()), empty)
        _add_body(table, writer, makers, rows // 2, [str] * stubs + [errors] * count)
    else:
        _add_body(table, writer, makers, rows)
    if dice.chance(0.25):
        table.add_row(["Total"] + [""] * (stubs - 1) + [make() for make in makers[stubs:]], "total")
        table.merge(Place(table.rows - 1, table.rows - 1, 0, stubs - 1), "Total", "total")
    for _ in range(
        dice.pick(0, 0, 0, 0, 0, 0, 1, 3) * (count > 1)
    ):  # one entry for several columns
        row, column = (
            dice.randrange(table.header, table.rows),
            dice.randrange(stubs, table.columns - 1),
        )
        place = Place(row, row, column, dice.randrange(column + 1, table.columns))
        table.merge(place, dice.pick(makers[column](), writer.label(1, 4)), "shared")
    return table


def accounts(writer: Writer, is_spaced: bool, is_ruled: bool) -> Contents:
    dice = writer.dice
    has_notes, count = dice.chance(0.2), dice.pick(1, 2, 2, 3, 3, 4, 6, 8)
    table = Contents("accounts", ["left"] + ["centre"] * has_notes + ["right"] * count)
    _add_header(table, writer, 1 + has_notes, _depth(dice, count, 0.7), are_values=True)
    amount = writer.with_gaps(
        writer.number(dice.randint(3, 7), dice.pick(0, 0, 1, 2)), dice.pick(0, 0.15)
    )
    share, unit = writer.number(2, dice.pick(0, 1)), dice.pick(" %", " %", "%")
    is_share = [column % 2 == 1 and dice.chance(0.4) for column in range(count)]
    sign = dice.pick("", writer.currency, writer.currency)
    step, longest, every = dice.uniform(0, 1.5), dice.pick(4, 8, 14), dice.chance(0.15)
    for _ in range(dice.skewed(1, 5)):
        table.group_starts.add(table.rows)
        depth = dice.pick(0, 1, 1, 2)
        for level in range(depth):
            heading = writer.label(1, 6) + dice.pick(":", "")
            table.add_row([heading] + [""] * (table.columns - 1), "section")[0].indent = (
                step * level
            )
        rows = dice.randint(1, 6)
        for index in range(rows + dice.chance(0.7)):
            role, is_marked = "total" if index == rows else "body", every or index in (0, rows)
            notes = [writer.whole(2) * dice.chance(0.4)] * has_notes
            values = [share() + unit * is_marked if percent else amount() for percent in is_share]
            name = "" if role == "total" and dice.chance(0.2) else writer.label(1, longest)
            row = table.add_row([name, *notes, *values], role)
            row[0].indent = step * (depth + (role == "total") * dice.pick(1, -1) * (depth > 0))
            for entry, percent in zip(row[1 + has_notes :], is_share, strict=True):
                entry.sign = sign * (is_marked and not percent and bool(entry.text))
    return table


def invoice(writer: Writer, is_spaced: bool, is_ruled: bool) -> Contents:
    """Also a bank's statement: few rows, whose descriptions have lines of their own."""
    dice = writer.dice
    amount, unit = writer.amount(), dice.pick("", "", " " + dice.choice(UNITS))
    count, rate = (
        writer.number(dice.pick(1, 2), dice.pick(0, 0, 2)),
        dice.pick("19%", "21 %", "20,00", "7 %"),
    )
    describe, date, code = writer.labels(dice.pick(3, 6, 10)), writer.date(), writer.code()
    quantity: list[tuple[Maker, str]] = [
        (lambda: count() + unit, dice.pick("right", "centre", "left"))
    ]
    leading = [
        (writer.counter(), dice.pick("left", "right", "centre")),
        (date, "left"),
        (date, "left"),
        (code, "left"),
        *quantity,
    ]
    before = [column for column in leading if dice.chance(0.3)]
    after = quantity * (quantity[0] not in before and dice.chance(0.8))
    after += [(lambda: dice.choice(UNITS), "left")] * (
        bool(after) and not unit and dice.chance(0.4)
    )
    after += [(amount, "right")] * dice.chance(0.8) + [(lambda: rate, "right")] * dice.chance(0.4)
    after += [(writer.with_gaps(amount, dice.pick(0.5, 0.5, 1)), "right")] * dice.pick(0, 0, 1, 2)
    makers, aligns = zip(*before, (describe, "left"), *after, (amount, "right"), strict=True)
    table, main = Contents("invoice", list(aligns)), len(before)
    _add_header(table, writer, 0, int(dice.chance(0.88)), are_values=False)
    details, runs_on, signs_apart = dice.pick(0, 0.4, 1), dice.chance(0.3), dice.chance(0.15)

    def detail() -> str:
        named = f"{writer.label(1, 2)}: {dice.pick(code, date, amount)()}"
        return dice.pick(
            named, writer.label(1, 8), writer.sentence(2, 14), f"{date()} - {date()}", code()
        )

    for _ in range(dice.skewed(1, 12)):
        if dice.chance(0.05):
            table.add_across(writer.label(1, 6), "section", dice.pick(0, main))
        row = table.add_row([make() for make in makers])
        more = writer.stacked(detail, 4)() if dice.chance(details) else ""
        row[main].runs_on = more * runs_on
        row[main].text += f"\n{more}" * (bool(more) and not runs_on)
        for entry in row:
            if (
                signs_apart
                and makers[entry.place.column] is amount
                and writer.currency not in entry.text
            ):
                entry.sign = writer.currency
    last = table.columns - 1
    first = dice.pick(0, main, max(0, last - 2), last - 1)
    for _ in range(dice.pick(0, 0, 1, 3, 4)):
        row = table.add_row([""] * last + [amount()], "total")
        name = writer.label(1, 4) + dice.pick("", "", ":", f" {rate}")
        table.merge(Place(table.rows - 1, table.rows - 1, first, last - 1), name, "total")
    return table


def listing(writer: Writer, is_spaced: bool, is_ruled: bool) -> Contents:
    """Names, codes and short texts."""
    dice = writer.dice
    count, align = dice.randint(2, dice.pick(4, 8)), dice.pick("left", "left", "left", "centre")
    kinds: list[Callable[[], Maker]] = [writer.labels] * 5
    kinds += [writer.names, writer.names, writer.code, writer.date, writer.marks, writer.statistic]
    makers = [dice.choice(kinds)() for _ in range(count)]
    makers = [writer.stacked(m, 4) if is_spaced and dice.chance(0.15) else m for m in makers]
    makers[1:] = [
        writer.with_gaps(make, dice.pick(0, 0, 0, 0.2, 0.7, 0.95, 1)) for make in makers[1:]
    ]
    makers[0] = writer.counter() if dice.chance(0.2) else makers[0]
    table = Contents(
        "listing", [dice.pick(align, align, align, "centre", "left") for _ in range(count)]
    )
    _add_header(table, writer, 1, dice.pick(1, 1, _depth(dice, count - 1, 6)), are_values=False)
    _add_body(table, writer, makers, dice.skewed(2, 24))
    return table


def prose(writer: Writer, is_spaced: bool, is_ruled: bool) -> Contents:
    dice = writer.dice
    makers = [
        dice.pick(
            writer.labels(5),
            writer.labels(3),
            writer.code(),
            writer.counter(),
            writer.paragraphs(False),
        )
    ]
    makers += [writer.paragraphs(is_spaced)]
    for _ in range(dice.pick(0, 0, 1, 1, 2, 3)):
        make = dice.pick(
            writer.paragraphs(is_spaced),
            writer.labels(),
            writer.statistic(),
            writer.date(),
            writer.marks(),
        )
        makers.insert(dice.randint(1, len(makers)), writer.with_gaps(make, dice.pick(0, 0, 0.3)))
    table = Contents("prose", ["left"] * len(makers))
    _add_header(table, writer, 1, int(dice.chance(0.8)), are_values=False)
    _add_body(table, writer, makers, dice.skewed(2, 8))
    return table


def panels(writer: Writer, is_spaced: bool, is_ruled: bool) -> Contents:
    """A few ruled rows, whose cells hold whole lists or several paragraphs."""
    dice = writer.dice

    def panel() -> Maker:
        make = dice.pick(
            writer.labels(), writer.labels(8), writer.paragraphs(True), writer.paragraphs(True)
        )
        bullet, between = dice.pick("", "", "• "), dice.pick("\n", "\n", "\n\n")
        return lambda: between.join(bullet + make() for _ in range(dice.randint(1, 5)))

    makers = [writer.labels(3)] * dice.chance(0.5) + [panel() for _ in range(dice.randint(2, 3))]
    table = Contents("panels", [dice.pick("left", "left", "left", "centre")] * len(makers))
    _add_header(table, writer, 1, int(dice.chance(0.85)), are_values=False)
    for _ in range(dice.skewed(1, 4)):
        table.add_row([make() for make in makers])
    return table


def pairs(writer: Writer, is_spaced: bool, is_ruled: bool) -> Contents:
    """Labels with values of any kind, and seldom a header."""
    dice = writer.dice
    values = [writer.labels(), writer.date(), writer.code(), writer.statistic(), writer.amount(),
              writer.names(), writer.paragraphs(is_spaced), writer.stacked(writer.labels(4), 4)]  # fmt: skip
    values, colon = dice.sample(values, dice.randint(1, len(values))), dice.pick("", ":")
    sets, apart = dice.pick(1, 1, 1, 2), ":" * (not colon and dice.chance(0.3))
    table = Contents(
        "pairs",
        [dice.pick("left", "left", "left", "right"), dice.pick("left", "left", "right")] * sets,
    )
    if dice.chance(0.2):
        table.add_across(writer.label(1, 6), "title")
        table.header = 1
    elif dice.chance(0.2):
        _add_header(table, writer, 1, 1, are_values=False)
    makers: list[Maker] = [lambda: writer.label(1, 5) + colon, lambda: dice.choice(values)()]
    for _ in range(dice.skewed(2, 14)):
        for entry in table.add_row([make() for make in makers * sets])[::2]:
            entry.suffix = apart
    return table


KINDS = {statistics: 42, accounts: 12, invoice: 13, listing: 17, prose: 10, pairs: 6}


def made_up(dice: Dice, is_spaced: bool, is_ruled: bool) -> Contents:
    """Where space or rules will part the rows, a cell may have lines of its own."""
    writer = Writer(dice)
    table = dice.weighted(KINDS | {panels: 12 * is_ruled})(writer, is_spaced, is_ruled)
    if dice.chance(0.05):
        table.add_across(
            dice.pick("Note: ", "* ", "a ", "Source: ") + writer.sentence(3, 30), "note"
        )
    return table


def copied(known: KnownTable, dice: Dice) -> Contents:
    """The cells of a real table, to be set in another style."""
    words = defaultdict(list)
    for word, place in zip(known.words, known.places, strict=True):
        words[place].append(word.text)
    header = known.header or 0
    numbers = dice.pick("right", "centre", "left")
    aligns = ["left"] * (max(place.last_column for place in words) + 1)
    for place, texts in words.items():
        if place.column and place.row == header and not any(map(str.isalpha, "".join(texts))):
            aligns[place.column] = numbers
    entries = [
        Entry(
            place,
            " ".join(texts).replace(" • ", "\n• "),
            "header" if place.row < header else "body",
        )
        for place, texts in words.items()
    ]
    return Contents("copied", aligns, entries, header, max(place.last_row for place in words) + 1)
