"""Newspapers and magazines: many narrow columns, and text that flows around a picture."""

from dataclasses import replace
from itertools import pairwise

from models.pagegen import figures, prose
from models.pagegen import text_blocks as text
from models.pagegen.dice import Dice
from models.pagegen.furniture import running_line
from models.pagegen.headings import heading
from models.pagegen.markup import Cell, fitted, placed, region, spaced
from models.pagegen.style import Style, choose_style

PAPERS = ((595, 842), (612, 792), (792, 1224), (842, 1191))


def wrapped_picture(dice: Dice, style: Style) -> str:
    """A paragraph that runs beside a picture, and then at full width below it."""
    share, lines = dice.uniform(0.3, 0.5), dice.randint(5, 12)
    width, height = style.width * share, lines * style.size * (0.7 + style.leading)
    words = int(style.words_per_line * (1 - share) * (lines + 1))
    beside = prose.sentences(dice, words, style.language)
    below = text.running_text(dice, style, 15, 70)
    is_left = dice.chance(0.5)
    room = f"{'left' if is_left else 'right'}: {width + style.size:.0f}pt"
    picture = figures.picture(dice, width, height - style.size)
    body = (
        f"#place({'left' if is_left else 'right'})[{picture}]"
        + spaced(region("text", beside), 0, f"inset: ({room})")
        + region("text", below, max(style.gap, style.line_gap + style.size * 0.5))
    )
    return spaced(body, style.gap + style.size * 0.5, "breakable: false")


def _column(dice: Dice, style: Style, cell: Cell) -> str:
    height, items = cell[3], []
    if height > style.width and dice.chance(0.2):
        items.append(f"#block[{figures.picture(dice, style.width, style.width * 0.8, 'photo')}]")
        items.append(figures.caption(dice, style, "figure", named=False))
    for _ in range(3 + int(height / (style.size * 6))):
        words = f"#h({style.indent:.1f}em);{text.running_text(dice, style, 12, 70)}"
        title = heading(dice, style, 3) if dice.chance(0.06) else ""
        items.append(title + region("text", words, style.gap, style.gap))
    return fitted(style, cell, items)


def _story(dice: Dice, style: Style, cell: Cell, columns: int, gutter: float) -> str:
    x, y, width, height = cell
    large = replace(style, width=width, size=style.size * dice.uniform(1, 1 + columns * 0.25))
    room = min(large.size * dice.uniform(3, 5), height * 0.4)
    headlines = [heading(dice, large, 1), heading(dice, large, 2, words=prose.phrase(dice, 2, 4))]
    out = fitted(large, (x, y, width, room), headlines)
    for column in range(columns):
        left = x + column * (style.width + gutter)
        out += _column(dice, style, (left, y + room + 3, style.width, height - room - 3))
        if column and style.habits("column rules").chance(0.4):
            rule = f"#line(angle: 90deg, length: {height - room:.0f}pt, stroke: 0.4pt)"
            out += placed(left - gutter / 2, y + room, rule)
    return out


def newspaper(dice: Dice) -> str:
    width, height = dice.choice(PAPERS)
    columns = dice.randint(3, 4) if width < 700 else dice.randint(4, 6)
    margin, gutter = dice.uniform(22, 45), dice.uniform(7, 14)
    column = (width - 2 * margin - gutter * (columns - 1)) / columns
    style = choose_style(dice, dice.uniform(8, 10.5), column, height, plain=True)
    leading = dice.uniform(0.4, 0.6)
    style = replace(style, leading=leading, gap=leading * style.size, indent=dice.uniform(0.8, 1.4))
    running = running_line(dice, replace(style, width=width - 2 * margin), "page_header")
    out = placed(margin, height * 0.025, f"#block(width: {width - 2 * margin:.0f}pt){running}")
    cuts = dice.pick((0.07, 0.95), (0.07, dice.uniform(0.35, 0.65), 0.95))
    for top, bottom in pairwise(cuts):
        first = 0
        while first < columns:
            count = dice.randint(1, columns - first)
            span = count * (column + gutter) - gutter
            cell = (
                margin + first * (column + gutter),
                top * height,
                span,
                (bottom - top) * height - 12,
            )
            out += _story(dice, style, cell, count, gutter)
            first += count
    return f"{style.rules()}#set page(width: {width}pt, height: {height}pt, margin: 0pt)\n{out}"
