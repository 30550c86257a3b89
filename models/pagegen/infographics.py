"""Infographics and posters: a huge title over bands of steps, facts and milestones.

An icon is a picture, with the disc that it lies on. A number in a badge is text. Bands, cards,
connectors and dots are no region.
"""

from dataclasses import replace
from itertools import pairwise

from models.pagegen import figures, leaflets, prose
from models.pagegen.dice import Colour, Dice
from models.pagegen.headings import heading
from models.pagegen.markup import Cell, fitted, placed, region
from models.pagegen.style import DISPLAY, SANS, WHITE, Style, choose_style, rgb
from models.pagegen.text_blocks import item_list, running_text

PAPERS = {(595, 842): 4, (612, 792): 3, (480, 1000): 2, (600, 900): 2, (792, 612): 1, (720, 405): 1}
DARK = 450  # the sum of a colour's channels, under which text on it is white
CHARCOAL = (40, 40, 48)
LETTER = 0.74  # ems: the width of a bold capital, with some to spare


def _on(style: Style, ground: Colour) -> Style:
    """The style whose text can be read on this ground."""
    if sum(ground) < DARK:
        return replace(style, ink=WHITE, accent=WHITE)
    return replace(style, ink=CHARCOAL, accent=CHARCOAL) if style.ink == WHITE else style


def _rectangle(cell: Cell, options: str) -> str:
    x, y, width, height = cell
    return placed(x, y, f"#rect(width: {width:.1f}pt, height: {height:.1f}pt, {options})")


def _disc(size: float, colour: Colour, radius: str, body: str) -> str:
    return (
        f"box(width: {size:.0f}pt, height: {size:.0f}pt, fill: {rgb(colour)}, radius: {radius}, "
        f"align(center + horizon, {body}))"
    )


def _marker(dice: Dice, look: Dice, style: Style, size: float, number: int) -> str:
    """What stands beside a step. `look` gives every step of a band the same choices."""
    kind = look.weighted({"disc": 4, "badge": 3, "icon": 2, "clipart": 2.5, "photo": 0.7})
    radius = look.pick("50%", "50%", "20%", "0pt", "(top-left: 50%, right: 40%, rest: 25%)")
    is_pale = look.chance(0.45)
    colour = (dice if look.chance(0.5) else look).strong_colour()
    ground, ink = (dice.pale_colour(), colour) if is_pale else (colour, WHITE)
    if kind == "badge":
        digits = look.pick("{}", "{}", "{:02}").format(number)
        face = f"size: {size * 0.5:.0f}pt, weight: 700, fill: {rgb(ink)}"
        return "#" + _disc(size * 0.85, ground, radius, f'I("text", text({face})[{digits}])')
    if kind == "disc":
        glyph = figures.icon(dice, size * look.uniform(0.45, 0.65), ink)
        return f'#I("picture", {_disc(size, ground, radius, glyph)})'
    if kind == "icon" or (kind == "clipart" and style.ink == WHITE):
        glyph = figures.icon(dice, size * 0.8, WHITE if style.ink == WHITE else colour)
        return f'#I("picture", {glyph})'
    return figures.picture(dice, size, size, kind)


def _wording(dice: Dice, look: Dice, style: Style) -> list[str]:
    most = max(6, int(style.words_per_line * style.height / (style.size * 2.6)))
    items = [heading(dice, style, look.pick(2, 3))] if look.chance(0.65) else []
    words = running_text(dice, style, min(20, max(3, most // 4)), min(most, 60))
    items.append(region("text", words, 0, style.size * 1.4))
    return items + [item_list(dice, style, most=4)] * dice.chance(0.2)


def _step(dice: Dice, look: Dice, style: Style, cell: Cell, number: int) -> str:
    """A marker with a few words beside or below it, perhaps on a card."""
    x, y, width, height = cell
    out, card = "", look.weighted({"none": 5, "white": 2, "colour": 2, "frame": 1.5})
    radius, padding = look.pick(0, 0, 5, 12), 0 if card == "none" else 7
    if card == "frame":
        out = _rectangle(cell, f"stroke: 1pt + {rgb(style.accent)}, radius: {radius}pt")
    elif card != "none":
        ground = WHITE if card == "white" else look.pick(dice.strong_colour, dice.pale_colour)()
        out, style = (
            _rectangle(cell, f"fill: {rgb(ground)}, radius: {radius}pt"),
            _on(style, ground),
        )
    x, y, width, height = x + padding, y + padding, width - 2 * padding, height - 2 * padding
    is_beside = width > 1.5 * height
    size = min(width * 0.3, height) if is_beside else min(width * 0.6, height * 0.42)
    size = min(size, 85) * look.uniform(0.55, 0.95)
    marker, room = _marker(dice, look, style, size, number), size + look.uniform(6, 16)
    if is_beside:
        is_left = look.chance(0.85) and (look.chance(0.8) or number % 2 == 1)
        out += placed(x if is_left else x + width - size, y, marker)
        words, where = (x + room * is_left, y, width - room, height), "top"
    else:
        is_centred = look.chance(0.7)
        out += placed(x + (width - size) / 2 * is_centred, y, marker)
        words, where = (x, y + room, width, height - room), "top + center" if is_centred else "top"
    style = replace(style, width=words[2], height=words[3])
    return out + fitted(style, words, _wording(dice, look, style), where)


def _steps(dice: Dice, style: Style, cell: Cell) -> str:
    x, y, width, height = cell
    columns = min(dice.pick(1, 2, 2, 3, 4), max(1, int(width / (style.size * 10))))
    rows = max(1, int(height / (style.size * dice.uniform(*(6, 11) if columns < 3 else (12, 17)))))
    gutter, habit = dice.uniform(8, 24), dice.getrandbits(32)
    pitch_x, pitch_y, out = (width + gutter) / columns, (height + gutter) / rows, ""
    for index in range(rows * columns):
        row, column = divmod(index, columns)
        place = (x + column * pitch_x, y + row * pitch_y, pitch_x - gutter, pitch_y - gutter)
        out += _step(dice, Dice(habit), style, place, index + 1)
        if row and Dice(habit + 1).chance(0.25):
            out += _connector(
                style, place[0] + place[2] / 3, place[1] - gutter, gutter, (0, gutter)
            )
    return out


def _connector(style: Style, x: float, y: float, length: float, dots: tuple[float, ...]) -> str:
    """An upright line with dots on it."""
    radius, colour = style.habits("dots").uniform(1.5, 5), rgb(style.accent)
    out = _rectangle((x - 0.6, y, 1.2, length), f"fill: {colour}")
    for drop in dots:
        dot = (x - radius, y + drop - radius, 2 * radius, 2 * radius)
        out += _rectangle(dot, f"fill: {colour}, radius: 50%")
    return out


def _timeline(dice: Dice, style: Style, cell: Cell) -> str:
    x, y, width, height = cell
    alternates, count = dice.chance(0.6), max(1, int(height / (style.size * dice.uniform(5, 9))))
    axis, pitch = x + (width / 2 if alternates else 8), height / count
    style = replace(style, width=x + width - axis - 16, height=pitch - 8)
    out = _connector(style, axis, y, height, tuple(pitch * step + 6 for step in range(count)))
    scale, first = dice.uniform(1.1, 2), prose.year(dice)
    for step in range(count):
        is_left = alternates and step % 2 == 1
        year = f"#text(size: {scale:.1f}em, weight: 700, fill: {rgb(style.accent)})[{first + step}]"
        event = region("text", running_text(dice, style, 4, 22))
        items = [region("section_header", year, 0, style.size * 0.8), event]
        place = (x if is_left else axis + 16, y + step * pitch, style.width, style.height)
        out += fitted(style, place, items, "top + right" if is_left else "top")
    return out


def _facts(dice: Dice, style: Style, cell: Cell) -> str:
    style = replace(style, width=cell[2])
    return fitted(style, cell, [leaflets.cards(dice, style) for _ in range(3)])


def _illustration(dice: Dice, style: Style, cell: Cell) -> str:
    x, y, width, height = cell
    side, is_left = width * dice.uniform(0.3, 0.6), dice.chance(0.5)
    kind = dice.pick("chart", "chart", "map", "clipart", "cutout", "photo", "network")
    drawing = figures.picture(dice, side - 8, min(height - 8, side), kind)
    style = replace(style, width=width - side - 16, height=height)
    words = (x + (side + 16) * is_left, y, style.width, height)
    items = _wording(dice, dice, style) + _wording(dice, dice, style)
    return placed(x if is_left else x + width - side, y, drawing) + fitted(style, words, items)


def _title(dice: Dice, style: Style, cell: Cell) -> str:
    """A word or a few, as large as the page allows."""
    _, _, width, height = cell
    case = dice.pick("upper", "upper", "title")
    lines = [prose.phrase(dice, 1, 3, style.language, case) for _ in range(dice.pick(1, 1, 2))]
    size = min(width / (LETTER * max(map(len, lines))), height * 0.62 / len(lines))
    face = (
        f'font: ("{dice.choice(SANS + DISPLAY)}", "{style.font}", "DejaVu Sans"), '
        f"size: {size * dice.uniform(0.7, 1):.0f}pt, weight: {dice.pick(900, 700, 700, 300)}"
    )
    words = f"#set par(leading: 0.25em);#set text({face}, fill: {rgb(style.accent)});"
    items = [region("title", words + " \\ ".join(lines))]
    motto = f"#text(size: {dice.uniform(1, 1.7):.1f}em)[{running_text(dice, style, 3, 16)}]"
    items += [region("text", motto, style.size * 1.4)] * dice.chance(0.6)
    return fitted(style, cell, items, dice.pick("horizon + center", "horizon + center", "horizon"))


def _page(dice: Dice, style: Style, width: int, height: int) -> str:
    margin, count = width * dice.uniform(0.04, 0.09), dice.pick(1, 1, 2, 3) + (height > 900)
    head, foot = height * dice.uniform(0.12, 0.24), height * dice.pick(0.96, 0.92)
    count = min(count, int((foot - head) / 170))
    paper = dice.weighted({WHITE: 3, dice.pale_colour(): 3, dice.dark_colour(): 1.5, CHARCOAL: 0.6})
    edges = [0, *(head + (foot - head) * band / count for band in range(count + 1))]
    out = _rectangle((0, 0, width, height), f"fill: {rgb(paper)}")
    for band, (top, bottom) in enumerate(pairwise(edges)):
        ground = dice.weighted({paper: 5, dice.strong_colour(): 2, dice.pale_colour(): 1.2})
        out += _rectangle((0, top, width, bottom - top), f"fill: {rgb(ground)}")
        own = replace(_on(style, ground), width=width - 2 * margin)
        if band and dice.chance(0.5):
            out += fitted(own, (margin, top + 10, own.width, 34), [heading(dice, own, 1)])
            top += 38
        block = dice.weighted({_steps: 6, _timeline: 1.5, _facts: 1.5, _illustration: 2.5})
        cell = (margin, top + 12, own.width, bottom - top - 24)
        out += (block if band else _title)(dice, own, cell)
    if foot < 0.95 * height:
        style, room = _on(style, paper), (height - foot) * 0.6
        credit = f'#I("page_footer", text(size: 0.85em)[{prose.address(dice)}])'
        out += placed(margin, foot + room / 2, style.rules() + credit)
        code = figures.picture(dice, room * 2, room, "barcode")
        mark = dice.weighted({figures.logo(dice, room * 0.8): 3, code: 1, "": 2})
        out += f"#place(top + right, dx: -{margin:.0f}pt, dy: {foot + room / 3:.0f}pt)[{mark}]"
    return out


def infographic(dice: Dice) -> str:
    width, height = dice.weighted(PAPERS)
    style = choose_style(dice, dice.uniform(7, 12), width, height, plain=False)
    style = replace(style, indent=0, justify=False, leading=min(style.leading, 0.75))
    setup = f"#set page(width: {width}pt, height: {height}pt, margin: 0pt)\n"
    pages = [_page(dice, style, width, height) for _ in range(2)]
    return style.rules() + setup + "#pagebreak()\n".join(pages)
