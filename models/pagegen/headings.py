"""Titles and headings, from a poster's to one that hardly differs from the text."""

from models.pagegen import prose
from models.pagegen.dice import Dice
from models.pagegen.markup import region
from models.pagegen.style import WHITE, Style, rgb

SCALES = ((1.7, 3.2), (1.25, 2.1), (1.0, 1.35), (0.88, 1.08))  # by level, in ems
CENTRED = (0.4, 0.18, 0.08, 0.04)


def _wording(dice: Dice, style: Style, level: int, case: str) -> str:
    look = style.habits(f"heading words {level}")
    lengths = dice.pick((1, 5), (1, 5), (2, 7), (2, 7), (3, 12), (6, 24 if level == 3 else 16))
    words = prose.phrase(dice, *lengths, style.language, case)
    if style.language == "en" and dice.chance(0.12):
        words = dice.choice(prose.SECTIONS)
    if level and style.habits("numbered").chance(0.38):
        depth = ".".join(str(dice.randint(1, 9)) for _ in range(level))
        letter, count = dice.choice("ABCDEV"), dice.randint(1, 30)
        others = (f"{letter}.", f"Note {count}:", f"{count}.", f"({letter.lower()})")
        mark = look.pick(depth, depth, depth, f"{depth}.", *others)
        words = f"{prose.escape(mark)}#h({look.pick(0.3, look.uniform(0.3, 1.6), look.uniform(1, 3)):.1f}em);{words}"
    for _ in range(dice.weighted({0: 16 if level > 1 else 5, 1: 1, 2: 0.25})):
        step = dice.pick(0, 0, 1.5) if level < 2 else 0
        words += f" \\ #h({step}em);{prose.phrase(dice, 2, 5, style.language, case)}"
    if dice.chance(0.04):
        words += " #text(weight: 400)[(continued)]"
    return f"#smallcaps[{words}]" if look.chance(0.08) else words


def _lettering(style: Style, level: int, scale: float, case: str, banded: bool) -> str:
    """The rules that set a heading apart. A small one needs at least one such mark."""
    look = style.habits(f"heading letters {level}")
    colour = style.accent if look.chance(0.55) else style.ink
    marked = scale > 1.25 or colour != style.ink or case == "upper"
    bold = look.chance(0.5 if marked else 0.85)
    if style.ink != WHITE:
        pale = not bold and scale > 1.4 and look.chance(0.35)
        colour = (look.randint(100, 175),) * 3 if pale else colour
        colour = (0, 0, 0) if colour == style.ink and look.chance(0.4) else colour
        colour = WHITE if banded else colour
    underlined = look.chance(0.05 if bold or marked else 0.35)
    plain = not (bold or marked or underlined)
    italic = style.italic != plain or look.chance(0.2 if scale > 1.4 else 0.08)
    weight = look.pick(700, 700, 600) if bold else look.pick(400, 400, 300 if marked else 400)
    return (
        f"#set par(justify: false, leading: {look.uniform(0.4, 0.9):.2f}em);"
        f'#set text(font: ("{style.heading_font}", "DejaVu Sans"), size: {scale:.2f}em, '
        f'weight: {weight}, style: "{"italic" if italic else "normal"}", hyphenate: false, '
        f"tracking: {look.pick(0, 0, 0, 0.08, 0.16) if case == 'upper' else style.tracking:.3f}em, "
        f"fill: {rgb(colour)});{'#show: underline;' * underlined}"
    )


def heading(
    dice: Dice,
    style: Style,
    level: int | None = None,
    label: str = "section_header",
    words: str = "",
) -> str:
    level = dice.pick(1, 2, 2, 3, 3, 3) if level is None else level
    look = style.habits(f"heading {level}")
    scale = look.uniform(*SCALES[level]) * (look.uniform(0.7, 1.15) if label == "title" else 1)
    case = look.weighted({"sentence": 4, "title": 4, "upper": 2.4, "lower": 1.2 * (level < 2)})
    decoration = look.weighted({"none": 10, "rule": 1.2, "band": 0.8})
    side = look.weighted(
        {"start": 1 - CENTRED[level], "center": CENTRED[level], "end": 0.07 * (level < 2)}
    )
    body = f"#set align({side});" * (side != "start")
    body += _lettering(style, level, scale, case, decoration == "band")
    body += prose.CASES[case](words) or _wording(dice, style, level, case)
    above = max(
        style.gap, style.line_gap + style.size * look.uniform(0.3 if level > 2 else 0.6, 1.8)
    )
    below = style.line_gap + style.size * max(
        0, look.uniform(-0.8 if level > 1 else -0.2, 0.6 + scale * 0.4)
    )
    if level > 1 and look.chance(0.15):  # a word processor gives both sides the same space
        above = below = max(above, below)
    if style.outdent and level < 3 and decoration == "none":
        decoration = "outdent"
    if decoration == "none" or style.ink == WHITE:
        return region(label, body, above, below, sticky=True)
    options = {
        "rule": f"inset: (bottom: 0.5em), stroke: (bottom: 0.7pt + {rgb(style.accent)})",
        "outdent": f"inset: (left: -{style.outdent:.0f}pt)",
        "band": f"inset: 0.45em, fill: {rgb(style.accent)}",
    }[decoration]
    return (
        f"#block(width: 100%, sticky: true, breakable: false, above: {above:.1f}pt, "
        f"below: {below + 2:.1f}pt, {options})[{region(label, body)}]\n"
    )
