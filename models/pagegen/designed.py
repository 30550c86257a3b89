"""Pages laid out on a grid, not poured into columns: slides, brochures and covers."""

from dataclasses import replace

from models.pagegen import figures, leaflets, prose, tables
from models.pagegen import text_blocks as text
from models.pagegen.artwork import artwork_path
from models.pagegen.dice import Dice
from models.pagegen.furniture import running_line
from models.pagegen.headings import heading
from models.pagegen.markup import Cell, fitted, placed, region
from models.pagegen.style import WHITE, Style, choose_style, rgb


def _divide(dice: Dice, cell: Cell, gutter: float, smallest: float, depth: int) -> list[Cell]:
    x, y, width, height = cell
    across = width > height * dice.uniform(0.5, 1.3)
    length = width if across else height
    parts = dice.pick(2, 2, 3)
    if depth == 0 or length / parts < smallest * (1 if across else 0.6):
        return [cell]
    shares = [1.0] * parts if dice.chance(0.5) else [dice.uniform(1, 2) for _ in range(parts)]
    cells, start = [], 0.0
    for share in shares:
        size = (length - gutter * (parts - 1)) * share / sum(shares)
        part = (x + start, y, size, height) if across else (x, y + start, width, size)
        cells += _divide(dice, part, gutter, smallest, dice.pick(depth - 1, depth - 1, 0))
        start += size + gutter
    return cells


def _fill(dice: Dice, style: Style, cell: Cell, needs_ground: bool) -> str:
    x, y, width, height = cell
    content = dice.weighted({"text": 6, "picture": 2, "figure": 2.4, "table": 1.3, "empty": 0.7,
                             "portraits": 0.6, "roster": 0.6, "icons": 1, "cards": 1.2, "names": 0.7,
                             "snippets": 0.9})  # fmt: skip
    if content == "empty":
        return ""
    if content == "picture":
        kind, spare = dice.pick(
            ("photo", -10), ("photo", 0), ("cutout", 8), ("clipart", 8), (None, 8)
        )
        return placed(x, y, figures.picture(dice, width - spare, height - spare, kind))
    ground = ""
    if needs_ground or (content in ("text", "names", "snippets", "icons") and dice.chance(0.33)):
        dark = dice.chance(0.45) or style.ink == WHITE
        colour = dice.pick(dice.strong_colour(), dice.middle_colour()) if dark else style.tint
        ground = placed(
            x, y, f"#rect(width: {width:.0f}pt, height: {height:.0f}pt, fill: {rgb(colour)})"
        )
        style = replace(style, ink=WHITE, accent=WHITE) if dark else style
        x, y, width, height = x + 9, y + 9, width - 18, height - 18
    style = replace(style, width=width, height=height, justify=style.justify and width > 170)
    items = [heading(dice, style)] if dice.chance(0.6) else []
    if content == "figure":
        body = figures.picture(dice, width - 8, max(20, height - style.size * 8))
        items.append(f"#block[{body}]")
        items.append(figures.caption(dice, style, "figure", dice.chance(0.4)))
    elif content == "table" and style.ink != WHITE:
        items += [
            tables.bare_table(dice, style, most_rows=dice.pick(8, 16)),
            text.short_line(dice, style),
        ]
    else:
        repeated = {
            "portraits": figures.portraits,
            "icons": leaflets.icon_row,
            "cards": leaflets.cards,
            "names": text.address_block,
            "roster": figures.roster,
            "snippets": text.snippet,
        }
        mix: dict[text.Block, float] = {
            text.paragraph: 6,
            text.item_list: 2.5,
            text.list_in_columns: 0.4,
            text.short_line: 1.2,
            text.pull_quote: 0.5,
        }
        for _ in range(2 + int(height / 70)):
            block = repeated.get(content) or dice.weighted(mix)
            title = heading(dice, style, 3) if len(items) > 1 and dice.chance(0.25) else ""
            items.append(title + block(dice, style))
    return ground + fitted(style, (x, y, width, height), items)


def _cover(dice: Dice, style: Style, width: int, height: int) -> str:
    out, top = "", height * dice.uniform(0.15, 0.35)
    if dice.chance(0.5):
        top = height * dice.uniform(0.35, 0.6)
        out += placed(0, 0, figures.picture(dice, width, top - 30, "photo"))
    elif dice.chance(0.7):
        out += placed(width * dice.uniform(0.08, 0.6), 30, figures.logo(dice, dice.uniform(25, 55)))
    large = replace(style, size=style.size * 1.35, width=width * 0.76, justify=False)
    items = [heading(dice, large, 0, "title"), region("text", prose.date(dice), 30)]
    items += [text.address_block(dice, style)] * dice.chance(0.6)
    cell = (width * 0.12, top, large.width, height * 0.88 - top)
    return out + fitted(large, cell, items, dice.pick("top + center", "top + left"))


def _backdrop(dice: Dice, style: Style, width: int, height: int) -> str:
    """A veiled photograph or a few large shapes behind the page's text: no region."""
    if dice.chance(0.5):
        veil = (
            f"{'black' if style.ink == WHITE else 'white'}.transparentize({dice.randint(12, 45)}%)"
        )
        size = f"width: {width}pt, height: {height}pt"
        photo = placed(0, 0, f'#image("{artwork_path(dice, "photo")}", {size})')
        return photo + placed(0, 0, f"#rect({size}, fill: {veil})")
    colour = dice.dark_colour if style.ink == WHITE else dice.pale_colour
    return "".join(
        placed(
            dice.uniform(-0.3, 0.9) * width,
            dice.uniform(-0.3, 0.9) * height,
            f"#rotate({dice.pick(0, 20, 45)}deg, {dice.pick('rect', 'ellipse')}(width: {dice.skewed(80, 700)}pt, "
            f"height: {dice.skewed(60, 500)}pt, fill: {rgb(colour())}))",
        )
        for _ in range(dice.randint(1, 4))
    )


def _page(dice: Dice, style: Style, width: int, height: int) -> str:
    if dice.chance(0.13):
        return _cover(dice, style, width, height)
    margin = width * dice.uniform(0.04, 0.1)
    top, bottom, out = height * dice.uniform(0.05, 0.11), height * 0.9, ""
    has_backdrop = dice.chance(0.14)
    if has_backdrop:
        out = _backdrop(dice, style, width, height)
    elif dice.chance(0.12):
        bleed = height * dice.pick(dice.uniform(0.25, 0.6), dice.uniform(0.25, 0.6), 1)
        out, top = placed(0, 0, figures.picture(dice, width, bleed, "photo")), bleed + 18
        if top > bottom:
            return out
    if top < height * 0.2 and dice.chance(0.2):
        size = dice.uniform(22, 42)
        mark = f"#align({dice.pick('left', 'right', 'right')})[{figures.logo(dice, size)}]"
        out += placed(margin, top * 0.5, f"#block(width: {width - 2 * margin:.0f}pt)[{mark}]")
        top = top * 0.5 + size * 2.2
    if dice.chance(0.7):
        title = replace(style, width=width - 2 * margin)
        title = replace(title, size=style.size * dice.pick(1, 1, 1, dice.uniform(1, 2)))
        room = min(title.size * dice.uniform(4.5, 9), (bottom - top) * 0.4)
        headings = [heading(dice, title, dice.pick(0, 1))]
        out += fitted(title, (margin, top, title.width, room), headings)
        top += room + 8
    area = (margin, top, width - 2 * margin, bottom - top)
    cells = _divide(
        dice,
        area,
        dice.uniform(14, 30),
        style.size * dice.pick(9, 12, 12),
        dice.pick(0, 1, 1, 2, 2, 2, 3, 3, 3, 4),
    )
    out += "".join(
        _fill(dice, style, cell, has_backdrop and dice.chance(0.4))
        for cell in cells
        if cell[3] > 45
    )
    if dice.chance(0.65):
        line = running_line(dice, style, "page_footer")
        out += placed(margin, height * 0.935, f"#block(width: {width - 2 * margin:.0f}pt){line}")
    return out


def designed_document(dice: Dice) -> str:
    width, height = dice.weighted(
        {
            (595, 842): 4,
            (612, 792): 4,
            (720, 405): 2.5,
            (720, 540): 1,
            (792, 612): 1.2,
            (600, 600): 0.3,
        }
    )
    size = dice.uniform(8.5, 15) if width == 720 else dice.uniform(7.2, 11.5)
    style = choose_style(dice, size, width, height, plain=False)
    paper = dice.weighted(
        {WHITE: 7.5, dice.pale_colour(): 1.6, dice.strong_colour(): 0.8, dice.middle_colour(): 0.4}
    )
    if sum(paper) < 560:
        style = replace(style, ink=WHITE, accent=WHITE)
    setup = f"#set page(width: {width}pt, height: {height}pt, margin: 0pt, fill: {rgb(paper)})\n"
    pages = [_page(dice, style, width, height) for _ in range(2)]
    return style.rules() + setup + "#pagebreak()\n".join(pages)
