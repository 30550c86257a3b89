"""Forms, key-value blocks and checkboxes."""

from models.pagegen import prose
from models.pagegen.dice import Dice
from models.pagegen.markup import region, spaced
from models.pagegen.style import Style, rgb


def _value(dice: Dice) -> str:
    return dice.pick(prose.name(dice), prose.date(dice), prose.number(dice, dice.randrange(8)))


def _key(dice: Dice, style: Style) -> str:
    return prose.phrase(dice, 1, 3, style.language, "title")


def checkboxes(dice: Dice, style: Style) -> str:
    look = style.habits("checkbox")
    shape = f"{rgb(style.ink)}, {str(look.chance(0.15)).lower()}, [{look.choice('✓✔✗✕■')}]"
    size, in_row = look.uniform(0.85, 1.2), dice.chance(0.5)
    count = dice.randint(2, max(2, min(4, int(style.width / 110))) if in_row else 6)
    cells = []
    for _ in range(count):
        on = dice.chance(0.42)
        words = prose.phrase(dice, 1, 2 if in_row else 6, style.language)
        box = f"#tick({size:.2f} * {style.size:.1f}pt, {str(on).lower()}, {shape})#h(0.5em);{words}"
        cells.append(f"[{region('checkbox_selected' if on else 'checkbox_unselected', box)}]")
    grid = (
        f"#set par(justify: false);#grid(columns: (1fr,) * {count if in_row else 1}, "
        f"gutter: {look.uniform(0.55, 1.1):.2f}em, {', '.join(cells)})"
    )
    return spaced(grid, style.size * 1.1, "breakable: false")


def key_values(dice: Dice, style: Style) -> str:
    face, cells = dice.pick("strong", "strong", "text"), []
    pairs = 2 if style.width > 380 and dice.chance(0.4) else 1
    for _ in range(dice.randint(2, 6) * pairs):
        cells.append(f'I("text", {face}[{_key(dice, style)}:]), I("text")[{_value(dice)}]')
    grid = (
        f"#set par(justify: false);#grid(columns: {2 * pairs}, column-gutter: "
        f"{dice.uniform(1.5, 4):.1f}em, row-gutter: {dice.uniform(0.6, 1.2):.1f}em, {', '.join(cells)})"
    )
    return spaced(region("key_value_region", grid), style.size * 2.4, "breakable: false")


def form(dice: Dice, style: Style) -> str:
    look, filled, rows = dice.pick("line", "line", "box", "tint"), dice.chance(0.4), []
    blank = {
        "line": "stroke: (bottom: 0.6pt)", "box": "stroke: 0.6pt",
        "tint": f"fill: {rgb(style.tint)}, stroke: 0.3pt + gray",
    }[look]  # fmt: skip
    for row in range(dice.randint(3, 9)):
        if row and dice.chance(0.22):
            rows.append(checkboxes(dice, style))
            continue
        count, cells = dice.randint(1, max(1, min(3, int(style.width / 190)))), []
        for _ in range(count):
            value = f'#I("text")[{_value(dice)}]' if filled and dice.chance(0.8) else ""
            cells.append(
                f'I("text")[{_key(dice, style)}:], '
                f"box(width: 100%, height: 1.5em, inset: (x: 0.6em), {blank}, align(horizon)[{value}])"
            )
        grid = f"#grid(columns: (auto, 1fr) * {count}, gutter: 0.7em, align: horizon, {', '.join(cells)})"
        rows.append(spaced(grid, style.size * 0.7))
    body = "#set par(justify: false);" + "".join(rows)
    return spaced(region("form", body), style.size * 2.4, "breakable: false")
