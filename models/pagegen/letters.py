"""Letters and title pages: a few short blocks far apart, of which most are plain text."""

from dataclasses import replace

from models.pagegen import figures, prose
from models.pagegen import text_blocks as text
from models.pagegen.dice import Dice
from models.pagegen.furniture import running_line
from models.pagegen.markup import fitted, placed, region
from models.pagegen.style import Style, choose_style

PAPERS = ((595, 842), (612, 792))


def _lines(dice: Dice, style: Style, most: int) -> str:
    count = dice.randint(min(2, most), most)
    return " \\ ".join(prose.phrase(dice, 2, 5, style.language, "title") for _ in range(count))


def _letterhead(dice: Dice, style: Style) -> str:
    sender = f"#set text(size: {dice.uniform(0.7, 1):.2f}em);{_lines(dice, style, 6)}"
    cells = [figures.logo(dice, dice.uniform(24, 44)) * dice.chance(0.8), region("text", sender)]
    left, right = cells[:: dice.pick(1, 1, -1)]
    return f"#grid(columns: (1fr, 1fr), [{left}], align(end)[{right}])"


def _letter(dice: Dice, style: Style) -> list[str]:
    def apart(body: str, label: str = "text") -> str:
        return region(label, body, style.size * dice.uniform(1.4, 3.5), style.size * 1.3)

    subject = f"#strong[{prose.phrase(dice, 3, 10, style.language)}]"
    opening = [
        apart(f"#set align({dice.pick('start', 'end')});{prose.date(dice)}"),
        apart(_lines(dice, style, 5)),
    ]
    mix: dict[text.Block, float] = {text.paragraph: 6, text.item_list: 1, text.short_line: 0.6}
    return [
        _letterhead(dice, style),
        *opening[:: dice.pick(1, -1)],
        apart(subject, "section_header") * dice.chance(0.5),
        apart(f"Dear {prose.name(dice)},"),
        *(dice.weighted(mix)(dice, style) for _ in range(dice.randint(2, 5))),
        apart(f"{prose.phrase(dice, 1, 3, style.language)},"),
        dice.pick(figures.signature(dice, style), apart(_lines(dice, style, 3))),
        apart(f"cc: {_lines(dice, style, 2)}") * dice.chance(0.3),
    ]


def _title_page(dice: Dice, style: Style) -> list[str]:
    """Only the largest words are the title. The others are text, in bold or capitals too."""
    scale = dice.uniform(1.5, 2.6)

    def block(label: str, size: float, body: str) -> str:
        look = (
            f"#set text(size: {size:.2f}em, weight: {dice.pick(400, 400, 700)}, hyphenate: false);"
        )
        gap = style.size * dice.uniform(1.8, 7)
        return region(label, f"#set par(justify: false);{look}{body}", gap, style.size * 1.8)

    def detail() -> str:
        words = dice.pick(
            _lines(dice, style, 4), prose.name(dice), prose.date(dice), _lines(dice, style, 1),
            text.running_text(dice, style, 10, 24),
        )  # fmt: skip
        return block("text", dice.uniform(0.9, scale * 0.65), words)

    title = prose.phrase(dice, 3, 14, style.language, dice.pick("title", "sentence", "upper"))
    items = [detail() for _ in range(dice.randint(2, 5))]
    items.insert(dice.pick(0, 0, 1), block("title", scale, title))
    if dice.chance(0.6):
        emblem = f"#block(spacing: 3em)[{figures.logo(dice, dice.uniform(40, 80))}]"
        items.insert(dice.pick(0, 0, len(items) - 1), emblem)
    return items


def letter(dice: Dice) -> str:
    """A letter, and the title page of what it encloses."""
    width, height = dice.choice(PAPERS)
    margin, top = dice.uniform(55, 95), dice.uniform(35, 80)
    style = choose_style(
        dice, dice.uniform(9.5, 12), width - 2 * margin, height, plain=False, official=True
    )
    style = replace(style, leading=min(style.leading, 0.8))
    cell = (margin, top, style.width, height * 0.9 - top)
    footer = f"#block(width: {style.width:.0f}pt){running_line(dice, style, 'page_footer')}"
    pages = (
        fitted(style, cell, _letter(dice, style))
        + placed(margin, height * 0.93, footer) * dice.chance(0.4),
        fitted(
            style,
            cell,
            _title_page(dice, style),
            dice.pick("horizon + center", "top + center", "horizon"),
        ),
    )
    setup = f"#set page(width: {width}pt, height: {height}pt, margin: 0pt)\n"
    return style.rules() + setup + "#pagebreak()\n".join(pages)
