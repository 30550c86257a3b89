"""Forms, key-value blocks and checkboxes."""

from models.pagegen import prose
from models.pagegen.dice import Dice
from models.pagegen.markup import region, spaced
from models.pagegen.style import Style, rgb


def _value(dice: Dice) -> str:
    return dice.pick(prose.name(dice), prose.date(dice), prose.number(dice, dice.randrange(8)))


def _key(dice: Dice, style: Style) -> str:
    return prose.phrase(dice, 1, 3, style.language, "title")


def _checkbox(dice: Dice, style: Style, words: str, may_follow: bool) -> tuple[str, str]:
    """Its label, and its markup: a drawn box or a character, before its words or after them."""
    look, on = style.habits("checkbox"), dice.chance(0.35)
    shape = f"{rgb(style.ink)}, {str(look.chance(0.15)).lower()}, [{look.choice('✓✔✗✕■')}]"
    drawn = f"#tick({look.uniform(0.65, 1.4) * style.size:.1f}pt, {str(on).lower()}, {shape})"
    ticked, empty = look.choice("☒☑"), look.choice("☐☐□❑")
    box = look.pick(drawn, drawn, f'#text(font: "DejaVu Sans")[{ticked if on else empty}]')
    parts = (words, box) if look.chance(0.3) and may_follow else (box, words)
    gap = f"#h({look.uniform(0.25, 1.2):.2f}em);"
    return "checkbox_selected" if on else "checkbox_unselected", gap.join(parts)


def checkboxes(dice: Dice, style: Style) -> str:
    in_row, most_words = dice.chance(0.5), dice.pick(6, 6, 22)
    count = dice.randint(2, max(2, min(4, int(style.width / 110))) if in_row else 6)
    phrases = (
        prose.phrase(dice, 1, 2 if in_row else most_words, style.language) for _ in range(count)
    )
    cells = [f"[{region(*_checkbox(dice, style, words, in_row))}]" for words in phrases]
    gutter = style.line_gap + style.size * style.habits("choices").uniform(0, 0.6)
    grid = (
        f"#set par(justify: false);#grid(columns: (1fr,) * {count if in_row else 1}, "
        f"gutter: {gutter:.1f}pt, {', '.join(cells)})"
    )
    return spaced(grid, style.size * 1.1, "breakable: false")


def question(dice: Dice, style: Style) -> str:
    """With its answers at the end of the line."""
    answers = dice.pick(("Yes", "No"), ("Yes", "No"), ("Yes", "No", "N/A"))
    boxes = (_checkbox(dice, style, answer, may_follow=True) for answer in answers)
    cells = ", ".join(f'I("{label}")[{markup}]' for label, markup in boxes)
    asked = region("text", f"{prose.phrase(dice, 4, 20, style.language)}?")
    grid = f"#grid(columns: (1fr, ..(auto,) * {len(answers)}), gutter: 1.6em, [{asked}], {cells})"
    return spaced(grid, style.size * 1.2, "breakable: false")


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
            rows.append(dice.pick(checkboxes, question)(dice, style))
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
