"""CVs. Their entries line up in columns, but are headings, text and lists, and never a table."""

from dataclasses import replace

from models.pagegen import figures, prose
from models.pagegen import text_blocks as text
from models.pagegen.dice import Dice
from models.pagegen.headings import heading
from models.pagegen.markup import fitted, placed, region, spaced
from models.pagegen.style import WHITE, Style, choose_style, rgb

PAPERS = ((595, 842), (612, 792))
SECTIONS = 8  # more than fit: the page takes what it has room for
SIDEBAR_MARGIN = 20


def _words(dice: Dice, style: Style, low: int, high: int) -> str:
    return prose.phrase(dice, low, high, style.language, "title")


def _period(dice: Dice, style: Style) -> str:
    look, first = style.habits("period"), prose.year(dice)
    start, end = (look.pick("", "", f"{dice.choice(prose.MONTHS)[:3]} ") for _ in range(2))
    return dice.weighted(
        {f"{start}{first} – {end}{first + 3}": 5, f"{start}{first} – Present": 1, str(first): 1.5}
    )


def _close(style: Style) -> float:
    """The gap between the parts of one entry."""
    return style.line_gap + style.size * style.habits("entry").uniform(0.05, 0.5)


def _duties(dice: Dice, style: Style) -> str:
    if dice.chance(0.2):
        return ""
    if style.habits("duties").chance(0.7):
        return text.item_list(dice, replace(style, gap=_close(style)), most=5)
    return region("text", text.running_text(dice, style, 10, 55), _close(style))


def _in_gutter(style: Style, key: str, body: str) -> str:
    look = style.habits("gutter")
    width, side = (
        min(look.uniform(7, 12), style.width * 0.3 / style.size),
        look.pick("start", "end"),
    )
    return f"#grid(columns: ({width:.1f}em, 1fr), gutter: 1.3em, align({side})[{key}], [{body}])"


def _at_both_ends(left: str, right: str, above: float) -> str:
    grid = f'#grid(columns: (1fr, auto), gutter: 1em, [{left}], I("text")[{right}])'
    return f"#block(above: {above:.1f}pt)[{grid}]"


def _post(dice: Dice, style: Style) -> str:
    """A post or a degree, its years, and what was done in it."""
    look, close, years = style.habits("post"), _close(style), _period(dice, style)
    colour = rgb(look.pick(style.ink, style.ink, style.accent))
    name = f"#text(weight: 700, fill: {colour})[{_words(dice, style, 2, 5)}];"
    post = region("section_header", name)
    place = f"#{look.pick('emph', 'text', 'smallcaps')}[{_words(dice, style, 2, 5)}];"
    below, duties = region("text", place, close, close), _duties(dice, style)
    run_in = region("text", f"{name}, {place}, {text.running_text(dice, style, 2, 16)}")
    layouts = [
        post + region("text", f"{place} {look.pick('|', '·', ',')} {years}", close) + duties,
        region("text", years, 0, close) + post + below + duties,
    ]
    if style.width > 250:
        both_lines = _at_both_ends(region("text", place), _words(dice, style, 1, 3), close)
        layouts += [
            _at_both_ends(post, years, 0) + below + duties,
            _at_both_ends(post, years, 0) + both_lines + duties,
            _at_both_ends(run_in, years, 0) + duties,
            _in_gutter(style, region("text", years), post + below + duties),
            _in_gutter(style, region("text", years), run_in + duties),
        ]
    return spaced(look.choice(layouts), close + style.size * look.uniform(0.3, 1.1))


def _skill(dice: Dice, style: Style) -> str:
    look = style.habits("skill")
    key = f"#{look.pick('strong', 'strong', 'text')}[{_words(dice, style, 1, 2)}{look.pick(':', '')}];"
    values = ", ".join(_words(dice, style, 1, 2) for _ in range(dice.skewed(1, 12)))
    body = region("text", f"{key} {values}")
    if style.width > 250 and look.chance(0.4):
        body = _in_gutter(style, region("text", key), region("text", values))
    return spaced(body, _close(style) + style.size * 0.3)


def _rated_skill(dice: Dice, style: Style) -> str:
    """The bar or the dots that rate it are no region."""
    colour, share = rgb(style.accent), dice.randint(2, 5)
    bar = f"rect(width: {share * 20}%, height: 0.5em, fill: {colour})"
    dots = f"stack(dir: ltr, spacing: 2pt, ..(circle(radius: 0.3em, fill: {colour}),) * {share})"
    name = region("text", _words(dice, style, 1, 2))
    rating = style.habits("rating").pick(bar, dots)
    grid = f"#grid(columns: (1fr, 4.5em), gutter: 0.6em, align: horizon, [{name}], {rating})"
    return spaced(grid, style.line_gap + style.size * 0.7)


def _contacts(dice: Dice, style: Style) -> list[str]:
    details = [
        f"\\+{dice.randint(1, 99)} {dice.randint(100, 999)} {dice.randint(10**5, 10**6)}",
        f"{prose.phrase(dice, 1, 1, case='lower')}\\@mail\\.example",
        f"{dice.randint(1, 999)} {_words(dice, style, 2, 3)}",
        f"www\\.{prose.phrase(dice, 1, 1, case='lower')}\\.example",
    ]
    details = dice.sample(details, dice.randint(2, 4))
    if style.habits("contact icons").chance(0.45):
        return [f"#{figures.icon(dice, style.size, style.accent)}; {line}" for line in details]
    return details


def _contact_lines(dice: Dice, style: Style) -> str:
    """One block, unless the lines stand apart."""
    lines, gap = _contacts(dice, style), style.line_gap + style.size * dice.uniform(0.5, 1.1)
    if dice.chance(0.4):
        return region("text", " \\ ".join(lines), gap, gap)
    return "".join(region("text", line, gap, gap) for line in lines)


def _masthead(dice: Dice, style: Style, has_contacts: bool) -> str:
    name = prose.name(dice)
    face = f"size: {dice.uniform(1.6, 3.4):.1f}em, weight: {dice.pick(700, 700, 400, 300)}"
    colour = rgb(dice.pick(style.accent, style.ink))
    out = region("title", f"#text({face}, fill: {colour})[{dice.pick(name, name.upper())}]")
    role = f"#text(size: {dice.uniform(1, 1.4):.1f}em)[{_words(dice, style, 2, 6)}]"
    out += region("text", role, style.size * dice.uniform(0.8, 1.4)) * dice.chance(0.65)
    if has_contacts and dice.chance(0.4):
        contacts = f"#set text(size: 0.9em);#set align({dice.pick('start', 'end')});"
        contacts += _contact_lines(dice, style)
        return f"#grid(columns: (1fr, 15em), gutter: 1em, align: horizon, [{out}], [{contacts}])"
    if has_contacts:
        joint = dice.pick(" \\| ", " • ", "#h(1.2em);")
        out += region("text", joint.join(_contacts(dice, style)), style.size * 1.1)
    if has_contacts and dice.chance(0.3):
        photo = figures.picture(dice, dice.uniform(60, 80), 80, "photo")
        columns = dice.pick(f"(auto, 1fr), [{photo}], [{out}]", f"(1fr, auto), [{out}], [{photo}]")
        return f"#grid(gutter: 1.6em, align: horizon, columns: {columns})"
    return f"#align({dice.pick('start', 'center')})[{out}]"


def _sections(dice: Dice, style: Style, mix: dict[text.Block, float]) -> list[str]:
    look, items = style.habits("sections"), []
    is_beside, is_ruled = style.width > 400 and look.chance(0.18), look.chance(0.4)
    inner = replace(style, width=style.width * 0.72) if is_beside else style
    rule = f"#block(spacing: 0.6em, line(length: 100%, stroke: 0.6pt + {rgb(style.accent)}))"
    level, around = look.pick(1, 2, 2), style.size * look.uniform(1.2, 2.2)
    for _ in range(SECTIONS):
        block = dice.weighted(mix)
        count = dice.randint(1, 4) if block in (_post, _skill, _rated_skill) else 1
        first, *rest = (block(dice, inner) for _ in range(count))
        name = prose.phrase(dice, 1, 1 if is_beside else 3, style.language)
        title = heading(dice, style, 3 if is_beside else level, words=name)
        if is_beside:
            body = _in_gutter(style, title, first + "".join(rest))
            items.append(spaced(rule * is_ruled + body, around))
        else:
            items += [f"#v({around:.0f}pt, weak: true){title}{rule * is_ruled}{first}", *rest]
    return items


def _sidebar(dice: Dice, style: Style, x: float, width: float, height: int) -> str:
    is_dark = dice.chance(0.4)
    ground = rgb(dice.dark_colour() if is_dark else dice.pick(style.tint, WHITE))
    style = replace(style, ink=WHITE, accent=WHITE) if is_dark else style
    style = replace(style, width=width - 2 * SIDEBAR_MARGIN)
    mix: dict[text.Block, float] = {
        _contact_lines: 2, _rated_skill: 2, _skill: 1, _post: 1, text.item_list: 2, text.snippet: 1,
    }  # fmt: skip
    items = [f"#block[{figures.picture(dice, 100, 105, 'photo')}]"] * dice.chance(0.6)
    cell = (x + SIDEBAR_MARGIN, 40, style.width, height - 80)
    out = placed(x, 0, f"#rect(width: {width:.0f}pt, height: {height}pt, fill: {ground})")
    return out + fitted(style, cell, items + _sections(dice, style, mix))


def _page(dice: Dice, style: Style, width: int, height: int) -> str:
    margin, side = dice.uniform(28, 65), width * dice.uniform(0.28, 0.38) * dice.chance(0.4)
    is_left = dice.chance(0.7)
    out = _sidebar(dice, style, 0 if is_left else width - side, side, height) if side else ""
    margin = min(margin, 35) if side else margin
    style = replace(style, width=width - side - 2 * margin)
    mix: dict[text.Block, float] = {
        _post: 6, _skill: 2, text.paragraph: 1, text.item_list: 1.2, text.list_in_columns: 1,
    }  # fmt: skip
    head = _masthead(dice, style, has_contacts=not side)
    if dice.chance(0.2):
        band = replace(style, ink=WHITE, accent=WHITE)
        options = f"width: 100%, fill: {rgb(dice.dark_colour())}, outset: (x: {margin:.0f}pt), inset: (y: 16pt)"
        head = f"#block({options})[{band.rules()}{_masthead(dice, band, has_contacts=not side)}]"
    items = [head] * dice.chance(0.85) + _sections(dice, style, mix)
    cell = (margin + side * is_left, margin, style.width, height - 2 * margin)
    return out + fitted(style, cell, items)


def resume(dice: Dice) -> str:
    width, height = dice.choice(PAPERS)
    style = choose_style(dice, dice.uniform(8, 11.5), width, height, plain=dice.chance(0.35))
    leading = min(style.leading, 0.8)
    gap = (leading + dice.uniform(0.3, 0.8)) * style.size
    style = replace(style, indent=0, justify=False, leading=leading, gap=gap)
    setup = f"#set page(width: {width}pt, height: {height}pt, margin: 0pt)\n"
    return (
        style.rules()
        + setup
        + "#pagebreak()\n".join(_page(dice, style, width, height) for _ in range(2))
    )
