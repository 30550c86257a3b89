"""Invoices, bank statements, lists of exhibits and slides: tables that hardly look like tables."""

from dataclasses import replace

from models.pagegen import figures, forms, prose, tables
from models.pagegen import text_blocks as text
from models.pagegen.dice import Dice
from models.pagegen.furniture import running_line
from models.pagegen.headings import heading
from models.pagegen.markup import fitted, placed, region, spaced
from models.pagegen.style import WHITE, Style, choose_style, rgb

PAPERS = ((595, 842), (612, 792))
SLIDES = ((720, 405), (720, 540))


def _table(widths: str, cells: list[str], options: str) -> str:
    listed = ", ".join(cells)
    return region(
        "table", f"#set par(justify: false);#table(columns: {widths}, {options}, {listed})"
    )


def _amount(dice: Dice, currency: str = "") -> str:
    return prose.escape(f"{currency}{dice.skewed(100, 900_000) / 100:,.2f}")


def _column_names(dice: Dice, style: Style, count: int, is_filled: bool) -> list[str]:
    case = dice.pick("title", "upper")
    ink = rgb(WHITE if is_filled else style.ink)
    names = (prose.phrase(dice, 1, 2, style.language, case) for _ in range(count))
    return [f"text(fill: {ink}, weight: 700)[{name}]" for name in names]


def exhibits(dice: Dice, style: Style) -> str:
    """A filing's list of exhibits: a number, a long description, and seldom a rule."""
    extra, rows = dice.pick(0, 0, 0, 2, 3), dice.skewed(4, 30)
    cells = _column_names(dice, style, 2 + extra, is_filled=False) if dice.chance(0.7) else []
    cells += [f"table.hline(stroke: {dice.pick('none', '0.5pt')})"]
    series = dice.pick(3, 4, 10, 31)
    for row in range(1, rows + 1):
        words = text.running_text(dice, style, 5, 22 if extra else 55)
        cells += [f"[{series}\\.{row}{dice.pick('', '', '†')}]", f"[{words}]"]
        cells += [f"[{dice.pick(prose.date(dice), prose.number(dice, 5))}]" for _ in range(extra)]
    widths = f"({dice.uniform(3.5, 7):.1f}em, 1fr{', auto' * extra})"
    options = f"stroke: none, inset: (x: 0.4em, y: {dice.uniform(0.3, 0.8):.2f}em)"
    title = heading(dice, style) if dice.chance(0.5) else ""
    return title + spaced(_table(widths, cells, options), style.size * 1.5)


def far_columns(dice: Dice, style: Style) -> str:
    """Names at one margin and values at the other, with nothing drawn between them."""
    kind, rows = dice.randrange(8), dice.skewed(3, 40)
    is_numeric = dice.chance(0.65)
    cells = _column_names(dice, style, 2, is_filled=False) if dice.chance(0.6) else []
    for _ in range(rows):
        value = prose.number(dice, kind) if is_numeric else prose.phrase(dice, 1, 3, style.language)
        cells += [f"[{prose.phrase(dice, 1, 6, style.language)}]", f"[{value}]"]
    options = (
        f"stroke: none, inset: (x: 0em, y: {dice.uniform(0.22, 0.5):.2f}em), "
        f"align: (left, {'right' if is_numeric else 'left'})"
    )
    widths = f"({dice.uniform(1.5, 4):.1f}fr, 1fr)"
    return spaced(_table(widths, cells, options), style.size * 1.8)


def page_of_prose_rows(dice: Dice, style: Style) -> str:
    """A ruled table of long cells that runs from page to page."""
    columns = dice.randint(2, max(2, min(5, int(style.width / 95))))
    cells = _column_names(dice, style, columns, is_filled=False) if dice.chance(0.6) else []
    lengths = [(1, 4), *(dice.pick((1, 5), (8, 40), (25, 130)) for _ in range(columns - 1))]
    for _ in range(dice.randint(5, 14)):
        cells += [f"[{text.running_text(dice, style, *length)}]" for length in lengths]
    widths = ", ".join(f"{1 + most / 40:.1f}fr" for _, most in lengths)
    stroke = dice.pick("0.5pt", "0.5pt", "0.4pt + gray", "(y: 0.4pt)")
    return spaced(_table(f"({widths})", cells, f"stroke: {stroke}"), style.size * 1.5)


def _line_items(dice: Dice, style: Style, rows: int, spare_height: float) -> str:
    """The grid of an invoice or a statement, which may be drawn far below its last entry."""
    numbers, is_dated = dice.randint(1, 4), dice.chance(0.5)
    is_filled, currency = dice.chance(0.4), dice.pick("", "", "$", "€ ")
    columns, gaps = 2 + numbers, dice.pick(0, 0, 0.45)
    cells = [*_column_names(dice, style, columns, is_filled), "table.hline(stroke: 0.6pt)"]
    for row in range(1, rows + 1):
        cells.append(f"[{prose.date(dice) if is_dated else row}]")
        cells.append(f"[{prose.phrase(dice, 1, dice.pick(5, 5, 16), style.language)}]")
        cells += [
            f"[{'' if dice.chance(gaps) else _amount(dice, currency)}]" for _ in range(numbers)
        ]
    pen = dice.pick("0.5pt", "0.5pt + gray", f"0.6pt + {rgb(style.accent)}")
    stroke = dice.pick(pen, pen, f"(y: {pen})", f"(x: {pen})", "none")
    if stroke.startswith("(x"):
        cells += [
            f"v({spare_height:.0f}pt)",
            *["[]"] * (columns - 1),
            f"table.hline(stroke: {pen})",
        ]
        cells.append(f"table.hline(y: 0, stroke: {pen})")
    elif stroke != "none":
        cells += ["hide[x]"] * columns * int(spare_height / (style.size * 1.8))
    for _ in range(dice.pick(0, 1, 3)):
        name = prose.phrase(dice, 1, 2, style.language, "title")
        cells.append(f"table.cell(colspan: {columns - 1}, stroke: none, align: right)[{name}]")
        cells.append(f"strong[{_amount(dice, currency)}]")
    fill = rgb(style.accent) if is_filled else dice.pick("none", "luma(230)")
    options = (
        f"stroke: {stroke}, inset: {dice.uniform(0.35, 0.7):.2f}em, "
        f"fill: (x, y) => if y == 0 {{ {fill} }}, align: (x, y) => if x < 2 {{ left }} else {{ right }}"
    )
    widths = f"(auto, {dice.uniform(2, 4):.1f}fr{', 1fr' * numbers})"
    return spaced(_table(widths, cells, options), style.size * 2.4)


def _side_by_side(left: str, right: str, gap: float) -> str:
    return spaced(f"#grid(columns: (1fr, 1fr), column-gutter: 2em, [{left}], [{right}])", gap)


def bill(dice: Dice) -> str:
    """An invoice with a few items, and a statement with many."""
    width, height = dice.choice(PAPERS)
    margin, top = dice.uniform(32, 70), dice.uniform(30, 70)
    style = choose_style(dice, dice.uniform(8, 10.5), width - 2 * margin, height, False, True)
    style = replace(style, leading=min(style.leading, 0.75), indent=0, justify=False)
    half, gap = replace(style, width=style.width / 2 - style.size), style.size * 2.2

    def page(rows: int, spare_height: float) -> str:
        mark = figures.logo(dice, dice.uniform(22, 40)) if dice.chance(0.6) else ""
        name = heading(dice, half, 0, words=prose.phrase(dice, 1, 1, style.language))
        items = [
            _side_by_side(mark or text.address_block(dice, half), name, gap),
            _side_by_side(text.address_block(dice, half), forms.key_values(dice, half), gap),
            _line_items(dice, style, 1, 0) * dice.chance(0.25),
            _line_items(dice, style, rows, spare_height),
            text.short_line(dice, style),
            dice.pick(text.paragraph, forms.key_values, text.short_line)(dice, style),
        ]
        footer = f"#block(width: {style.width:.0f}pt){running_line(dice, style, 'page_footer')}"
        body = fitted(style, (margin, top, style.width, height * 0.92 - top), items)
        return body + placed(margin, height * 0.94, footer) * dice.chance(0.5)

    setup = f"#set page(width: {width}pt, height: {height}pt, margin: 0pt)\n"
    pages = page(dice.skewed(1, 5), dice.uniform(0, 220)), page(dice.randint(5, 18), 0)
    return style.rules() + setup + "#pagebreak()\n".join(pages)


def table_slides(dice: Dice) -> str:
    """Slides that hold a heading and a table in large type."""
    width, height = dice.choice(SLIDES)
    margin = dice.uniform(25, 70)
    style = choose_style(dice, dice.uniform(11, 17), width - 2 * margin, height, plain=False)

    def slide() -> str:
        # The first of these that fits is shown, with the shorter ones if there is room.
        grids = (
            spaced(tables.bare_table(dice, style, most_rows=rows), style.size * 2)
            for rows in (14, 6)
        )
        items = [heading(dice, style, 1), *grids, text.short_line(dice, style) * dice.chance(0.3)]
        return fitted(style, (margin, height * 0.06, style.width, height * 0.86), items)

    setup = f"#set page(width: {width}pt, height: {height}pt, margin: 0pt)\n"
    return style.rules() + setup + "#pagebreak()\n".join([slide(), slide()])
