"""The blocks of brochures and infographics."""

from dataclasses import replace

from models.pagegen import figures
from models.pagegen.dice import Dice
from models.pagegen.headings import heading
from models.pagegen.markup import region, spaced
from models.pagegen.style import Style, rgb
from models.pagegen.text_blocks import running_text


def _emblem(dice: Dice, style: Style, size: float) -> str:
    if style.habits("emblem").chance(0.5):
        return f'#I("picture", {figures.icon(dice, size)})'
    return figures.picture(dice, size * 1.2, size * 1.2, "clipart")


def icon_row(dice: Dice, style: Style) -> str:
    look = style.habits("icon row")
    words = heading(dice, style, 3) * look.chance(0.7)
    words += region("text", running_text(dice, style, 6, 28))
    mark = _emblem(dice, style, style.size * look.uniform(2.5, 4.5))
    grid = f"#grid(columns: (auto, 1fr), gutter: 1.2em, [{mark}], [{words}])"
    return spaced(grid, style.size * 2)


def cards(dice: Dice, style: Style) -> str:
    """A row of facts, each under its icon or its large number. It is no table."""
    look = style.habits("cards")
    count = max(1, min(5, int(style.width / (style.size * look.uniform(9, 16)))))
    inner = replace(style, width=style.width / count - 20)
    has_icon, has_number = look.chance(0.6), look.chance(0.5)
    frame = look.pick("", "", f"stroke: 0.7pt + {rgb(style.accent)}, radius: 5pt, inset: 7pt")
    cells = []
    for _ in range(count):
        body = f"#block(below: 0.9em)[{_emblem(dice, style, style.size * 4)}]" * has_icon
        if has_number:
            number = dice.pick(
                f"{dice.randint(2, 99)}%", f"\\${dice.randint(1, 900)}M", str(dice.skewed(9, 9000))
            )
            scale = style.habits("number").uniform(1.8, 3.2)
            large = f"#text(size: {scale:.1f}em, weight: 700, fill: {rgb(style.accent)})[{number}]"
            body += region("text", large, 0, style.size * 0.9)
        else:
            body += heading(dice, inner, 3)
        body += region("text", running_text(dice, style, 3, 24))
        cells.append(f"block(width: 100%, {frame})[{body}]")
    rules = (
        f"#set align({style.habits('card side').pick('center', 'left')});#set par(justify: false);"
    )
    grid = f"{rules}#grid(columns: (1fr,) * {count}, gutter: 14pt, {', '.join(cells)})"
    return spaced(grid, style.size * 2.2, "breakable: false")
