"""Pictures and their captions, as Typst markup."""

from dataclasses import replace

from models.pagegen import prose
from models.pagegen.artwork import artwork_path
from models.pagegen.dice import Colour, Dice
from models.pagegen.headings import heading
from models.pagegen.markup import region, spaced
from models.pagegen.style import DISPLAY, SANS, SERIF, Style, rgb
from models.pagegen.text_blocks import paragraph, running_text

SUBJECTS = {"chart": 3.8, "photo": 3, "diagram": 1.6, "cutout": 0.5, "plot": 2, "screenshot": 1,
            "network": 0.8, "clipart": 0.5, "map": 0.4, "drawing": 0.5, "molecule": 0.2}  # fmt: skip
ICONS = 0xF180  # Font Awesome has fifteen to each row of sixteen code points


def picture(dice: Dice, width: float, height: float, kind: str | None = None) -> str:
    kind = kind or dice.weighted(SUBJECTS)
    fit = "cover" if kind == "photo" else "stretch"
    image = (
        f'image("{artwork_path(dice, kind)}", width: {width:.0f}pt, height: {height:.0f}pt, '
        f'fit: "{fit}")'
    )
    if kind == "photo" and dice.chance(0.08):
        image = f"box(clip: true, radius: {dice.pick('50%', '8pt')}, {image})"
    elif kind in ("chart", "diagram", "network", "screenshot", "map") and dice.chance(0.2):
        image = f"box(stroke: 0.6pt + luma({dice.pick(0, 150, 205)}), inset: 4pt, {image})"
    return f'#I("picture", {image})'


def icon(dice: Dice, size: float, colour: Colour | None = None) -> str:
    glyph = chr(ICONS + 16 * dice.randrange(10) + dice.randrange(15))
    return (
        f'text(font: "FontAwesome", size: {size:.0f}pt, fill: {rgb(colour or dice.strong_colour())}, '
        f'top-edge: "bounds", bottom-edge: "bounds")[{glyph}]'
    )


def logo(dice: Dice, size: float) -> str:
    brand = prose.phrase(dice, 1, 1, case=dice.pick("upper", "title"))
    name = (
        f'text(font: "{dice.choice(SANS + SERIF + DISPLAY)}", '
        f"size: {size * dice.uniform(0.45, 0.8):.0f}pt, weight: {dice.pick(700, 400)}, "
        f"fill: {rgb(dice.pick(dice.strong_colour(), (120, 120, 120)))})[{brand}]"
    )
    if dice.chance(0.5):
        motto = f"text(size: {size * 0.22:.1f}pt)[{prose.phrase(dice, 2, 3)}]"
        name = f"stack(spacing: {size * 0.15:.1f}pt, {name}, {motto})"
    mark = dice.pick(
        icon(dice, size),
        f'image("{artwork_path(dice, "clipart")}", height: {size:.0f}pt, width: {size:.0f}pt)',
        f'image("{artwork_path(dice, "clipart")}", height: {size:.0f}pt, width: {size:.0f}pt)',
        f'image("{artwork_path(dice, "cutout")}", height: {size:.0f}pt, width: {size:.0f}pt)',
    )
    if dice.chance(0.25):
        mark = f"box(stroke: 0.5pt + gray, inset: 1pt, {mark})"
    parts = dice.pick(f"{mark}, {name}", f"{name}, {mark}")
    columns, gutter = dice.pick(2, 2, 2, 2, 1) if size > 40 else 2, size * dice.uniform(0.1, 0.35)
    if dice.chance(0.3):  # a mark or a name alone
        return f'#I("picture", {dice.pick(mark, mark, name)})'
    lockup = f"grid(columns: {columns}, gutter: {gutter:.0f}pt, align: center + horizon, {parts})"
    return f'#I("picture", {lockup})'


def caption(dice: Dice, style: Style, kind: str, named: bool = True, above: bool = False) -> str:
    look = style.habits("caption")
    nouns = prose.FIGURE_WORDS.get(
        style.language,
        (look.pick("Figure", "Figure", "Figure", "Fig.", "FIGURE", "Chart"), "Table"),
    )
    noun = nouns[kind == "table"]
    number = look.pick(f"{dice.skewed(1, 30)}", f"{dice.randint(1, 12)}.{dice.randint(1, 15)}")
    lead = prose.escape(f"{noun} {number}{look.pick('.', ':', '.', '', ' –')}")
    lead = look.pick(f"#strong[{lead}];", f"#strong[{lead}];", lead, f"#smallcaps[{lead}];")
    lead += look.weighted({" ": 8, " \\ ": 1, "#h(1.5em);": 1})
    words = dice.pick(
        *[prose.phrase(dice, 3, 14, style.language)] * 2,
        running_text(dice, style, 8, 110 if style.maths else 60),
    )
    # Reports set a caption that stands above its subject like a heading.
    loud = above and look.chance(0.4)
    if loud:
        words = prose.phrase(dice, 4, 16, style.language, look.pick("sentence", "title", "upper"))
        lead = lead.replace(noun, noun.upper()) if words.isupper() else lead
    face = look.weighted(
        {"weight: 400": 5, "weight: 700": 20 if loud else 2, 'style: "italic"': 2.5}
    )
    body = (
        f'#set text(font: ("{look.pick(style.font, style.heading_font)}", "DejaVu Sans"), {face}, '
        f"size: {look.uniform(0.95, 1.3) if loud else look.uniform(0.75, 1.03):.2f}em, "
        f"fill: {rgb(look.pick(style.ink, style.accent))});"
        f"#set par(leading: 0.52em);{lead if named else ''}{words}"
    )
    gap = style.size * look.uniform(0.5, 2 if loud else 1.4)
    return region("caption", body, gap, gap)


def captioned(dice: Dice, style: Style, subject: str, kind: str) -> str:
    look = style.habits("caption place")
    above = look.chance(0.8 if kind == "table" else 0.36)
    named = kind == "table" or above or dice.chance(0.85)
    words = caption(dice, style, kind, named, above) if dice.chance(0.82) else ""
    source = ""
    if dice.chance(0.5 if above else 0.04):
        lead = dice.pick("Source:", "Source:", "Note:", "#emph[Source:]", "\\*")
        note = f"#text(size: 0.8em)[{lead} {running_text(dice, style, 2, 22)}]"
        source = region(
            "text",
            f"#set align(start);#set par(leading: 0.4em);{note}",
            style.size * dice.uniform(0.3, 0.9),
        )
    body = f"#set align({look.pick('center', 'start')});"
    body += words + subject + source if above else subject + words + source
    return spaced(body, style.line_gap + style.size * dice.uniform(0.7, 1.8), "breakable: false")


def figure(dice: Dice, style: Style) -> str:
    width = style.width * dice.uniform(0.5, 0.97)
    height = min(
        width * dice.pick(dice.uniform(0.42, 0.9), dice.uniform(0.3, 1.1)), style.height * 0.6
    )
    body = picture(dice, width, height)
    if dice.chance(0.2):
        # Panels that share a caption and nearly touch are one picture.
        count, kind = dice.pick(
            (2, "chart"),
            (3, "chart"),
            (2, "plot"),
            (2, "plot"),
            (3, "plot"),
            (3, "photo"),
            (5, "photo"),
            (2, "drawing"),
        )
        gutter, is_lettered = dice.skewed(2, 14), dice.chance(0.4)
        panels = ", ".join(
            f'stack(spacing: 5pt, image("{artwork_path(dice, kind)}", width: {width / count - gutter:.0f}pt, '
            f'height: {min(height * 0.6, width / count * 1.2):.0f}pt, fit: "stretch"), '
            + f"align(center, text(size: 0.8em)[\\({letter}\\)])" * is_lettered
            + ")"
            for letter in "abcdefghij"[: count * dice.randint(1, 2)]
        )
        body = f'#I("picture", grid(columns: {count}, gutter: {gutter}pt, {panels}))'
    side = dice.pick("align(center)", "align(center)", "box")
    return captioned(dice, style, f"#block(width: 100%, {side}[{body}])", "figure")


def side_by_side(dice: Dice, style: Style) -> str:
    """A picture next to a paragraph, its caption or another picture."""
    share = dice.uniform(0.25, 0.55)
    narrow = replace(style, width=style.width * share - 10)
    rest = replace(style, width=style.width * (1 - share) - 10, indent=0)
    height = narrow.width * dice.uniform(0.6, 1.3)
    first = f"#block[{picture(dice, narrow.width, height)}]"
    beside = dice.pick("text", "text", "caption", "picture")
    if beside != "caption" and dice.chance(0.6):
        first += caption(dice, narrow, "figure", dice.chance(0.7))
    second = {
        "text": paragraph(dice, rest),
        "caption": f"#align(bottom)[{caption(dice, rest, 'figure')}]",
        "picture": f"#block[{picture(dice, rest.width, height)}]" + caption(dice, rest, "figure"),
    }[beside]
    cells = [(f"{share:.2f}fr", first), (f"{1 - share:.2f}fr", second)][:: dice.pick(1, -1)]
    grid = (
        f"#grid(columns: ({cells[0][0]}, {cells[1][0]}), gutter: 14pt, "
        f"[{cells[0][1]}], [{cells[1][1]}])"
    )
    return spaced(grid, style.size * 1.5, "breakable: false")


def _name_plate(dice: Dice, style: Style) -> str:
    look = style.habits("name plate")
    name = f"#{look.pick('strong', 'strong', 'text')}[{prose.name(dice)}]"
    post = f"#{look.pick('text', 'emph')}[{prose.phrase(dice, 2, 5, case='title')}]"
    lines = " \\ ".join([name, post][:: look.pick(1, 1, -1)])
    rules = f"#set par(justify: false);#set text(size: {look.uniform(0.8, 1.05):.2f}em);"
    return region("caption", rules + lines, style.size * 0.7)


def _biography(dice: Dice, style: Style) -> str:
    return heading(dice, style, 3) + region("text", running_text(dice, style, 15, 60))


def portraits(dice: Dice, style: Style) -> str:
    count = max(1, min(4, int(style.width / dice.uniform(90, 170))))
    width = style.width / count - 14
    height, long = width * dice.uniform(0.7, 1.25), dice.chance(0.35)
    cells = ", ".join(
        f"[#set par(justify: false);#block[{picture(dice, width, height, 'photo')}]"
        f"{_biography(dice, style) if long else _name_plate(dice, style)}]"
        for _ in range(count)
    )
    grid = f"#grid(columns: (1fr,) * {count}, gutter: 12pt, {cells})"
    return spaced(grid, style.size * 1.6, "breakable: false")


def roster(dice: Dice, style: Style) -> str:
    """Portraits one above the other, each with a name or a short life beside it."""
    width = min(style.width * 0.42, dice.uniform(55, 110))
    height, order = width * dice.uniform(0.9, 1.35), dice.pick(1, -1)
    beside, level = (
        dice.pick(_name_plate, _name_plate, _biography),
        dice.pick("horizon", "top", "bottom"),
    )
    cells = [
        cell
        for _ in range(dice.randint(1, 3))
        for cell in (picture(dice, width, height, "photo"), beside(dice, style))[::order]
    ]
    columns = ", ".join((f"{width:.0f}pt", f"{min(style.width - width - 10, 170):.0f}pt")[::order])
    grid = (
        f"#grid(columns: ({columns}), column-gutter: 9pt, row-gutter: {dice.uniform(3, 16):.0f}pt, "
        f"align: {level}, {', '.join(f'[{cell}]' for cell in cells)})"
    )
    return spaced(grid, style.size * 1.4, "breakable: false")


def signature(dice: Dice, style: Style) -> str:
    scrawl = (
        f'text(font: "Dancing Script", size: {style.size * 2.6:.0f}pt, top-edge: "bounds", '
        f'bottom-edge: "bounds")[{prose.name(dice)}]'
    )
    signer = region("text", f"{prose.name(dice)} \\ {prose.date(dice)}", style.size * 0.8)
    return spaced(f'#block(I("picture", {scrawl})){signer}', style.size * 1.8, "breakable: false")
