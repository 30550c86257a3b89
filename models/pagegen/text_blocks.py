"""Paragraphs, lists and footnotes, as Typst markup."""

from collections.abc import Callable
from dataclasses import replace

from models.pagegen import prose
from models.pagegen.dice import Dice
from models.pagegen.headings import heading
from models.pagegen.markup import hanging, indented, region, spaced
from models.pagegen.style import WHITE, Style, rgb

Block = Callable[[Dice, Style], str]

ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
BULLETS = ("•", "•", "•", "•", "•", "●", "–", "\\-", "▪", "■", "◦", "o", "➢", "►", "✓", "❖", "—")


def running_text(dice: Dice, style: Style, low: int, high: int) -> str:
    return prose.sentences(dice, dice.skewed(low, high), style.language, style.maths)


def paragraph(dice: Dice, style: Style, indent: bool = True) -> str:
    body = running_text(
        dice, style, *dice.weighted({(4, 25): 2.5, (20, 70): 4, (55, 190): 4, (150, 330): 0.4})
    )
    if dice.chance(0.3 if style.habits("run-in").chance(0.25) else 0.02):
        lead = prose.phrase(dice, 1, 5, style.language, dice.pick("title", "sentence"))
        body = f"#{dice.pick('strong', 'strong', 'emph')}[{lead}{dice.pick('.', ':')}] {body}"
    if dice.chance(0.35 if style.habits("coloured text").chance(0.1) else 0):
        body = f"#text(fill: {rgb(style.accent)})[{body}]"
    if indent and style.indent:
        body = f"#h({style.indent:.1f}em);{body}"
    return region("text", body, style.gap, style.gap)


def short_line(dice: Dice, style: Style) -> str:
    body = prose.phrase(dice, dice.pick(2, 5, 5), 16, style.language)
    body += dice.pick(":", ":", ".", "?", ",")
    gap = max(style.gap, style.line_gap + 0.4 * style.size)
    return region("text", body, gap, style.gap)


def remark(dice: Dice, style: Style) -> str:
    """A sentence in italics or bold, which is no heading."""
    lead = dice.pick("", "", "Note: ", "NOTE: ", "\\*", "Example: ")
    words = running_text(dice, style, 5, 30)
    words = f"({words})" if not lead and dice.chance(0.3) else words
    gap = max(style.gap, style.line_gap + style.size * dice.uniform(0.4, 1.2))
    return region("text", f"#{dice.pick('emph', 'emph', 'strong')}[{lead}{words}]", gap, gap)


def quotation(dice: Dice, style: Style) -> str:
    look = dice.pick("size: 0.9em", "size: 1em", 'style: "italic"')
    inner = region("text", f"#text({look})[{running_text(dice, style, 15, 90)}]")
    left = style.size * dice.uniform(1.2, 3.5)
    bar = f"stroke: (left: 2pt + {rgb(style.accent)})" if dice.chance(0.15) else ""
    inset = f"inset: (left: {left:.0f}pt, right: {dice.pick(0, left):.0f}pt), {bar}"
    return spaced(inner, style.line_gap + style.size * dice.uniform(0.5, 1.2), inset)


def address_block(dice: Dice, style: Style) -> str:
    lines = [prose.name(dice)]
    for _ in range(dice.skewed(1, 9)):
        lines.append(dice.pick(prose.phrase(dice, 2, 4, style.language, "title"), prose.name(dice)))
    gap = style.line_gap + style.size
    title = heading(dice, style, 3) if dice.chance(0.4) else ""
    body = "#set par(justify: false); " + " \\ ".join(lines)
    return title + region("text", body, 0 if title else gap, gap)


def snippet(dice: Dice, style: Style) -> str:
    """A few small lines, as on a timeline or beside a diagram."""
    lead = dice.pick("", "", f"#strong[{prose.date(dice)}] \\ ", f"#strong[{prose.year(dice)}] ")
    colour = dice.pick(style.ink, style.ink, style.accent)
    body = (
        f"#set par(justify: false);#set text(size: 0.85em, fill: {rgb(colour)});"
        f"{lead}{running_text(dice, style, 5, 28)}"
    )
    return region("text", body, style.size * dice.uniform(1.3, 3), style.size * 1.3)


def _markers(dice: Dice, count: int) -> list[str]:
    if dice.chance(0.55):
        return [dice.choice(BULLETS)] * count
    first = dice.pick(0, 0, 0, dice.randint(1, 12))
    alphabet = dice.weighted(
        {tuple(map(str, range(1, 40))): 6, tuple("abcdefghijklmnopqrstuvwxyz"): 3, ROMAN: 1}
    )
    form = dice.pick("{}.", "{}.", "{}.", "{})", "({})")
    return [prose.escape(form.format(alphabet[(first + i) % len(alphabet)])) for i in range(count)]


def item_list(dice: Dice, style: Style, depth: int = 0, most: int = 12) -> str:
    look = style.habits("list")
    markers = _markers(dice, dice.skewed(1 if dice.chance(0.1) else 2, most))
    lengths = dice.pick((1, 4), (1, 7), (3, 14), (6, 30), (10, 50), (15, 90))
    left = look.pick(0, look.uniform(0.5, 3)) + depth * 2
    gap = dice.pick(
        style.line_gap, style.line_gap + style.size * dice.uniform(0.15, 0.9), style.gap
    )
    hang = look.uniform(0.9, 2.2) if len(markers[0]) < 3 else look.uniform(1.7, 2.6)
    hang += look.uniform(0, 2) * look.chance(0.3)
    lead, flush = dice.chance(0.15), dice.chance(0.08) and (len(markers[0]) < 3 or lengths[1] < 15)
    items = []
    for marker in markers:
        body = running_text(dice, style, *lengths)
        body = body.rstrip(".") if lengths[1] < 15 else body
        if lead:
            body = f"#strong[{prose.phrase(dice, 1, 4, style.language)}:] {body}"
        if look.chance(0.2):
            marker = f"#text(fill: {rgb(style.accent)})[{marker}];"
        line = f"{marker} {body}" if flush else hanging(marker, body, hang)
        items.append(indented(region("list_item", line), left, gap))
        if depth == 0 and dice.chance(0.08):
            items.append(item_list(dice, style, 1, 5))
        elif gap > style.line_gap + 0.35 * style.size and dice.chance(0.08):
            more = region("text", running_text(dice, style, 6, 50))
            items.append(indented(more, left + hang, gap))
    around = max(gap, style.gap, style.line_gap + style.size * look.pick(0, 0.5, 0.9))
    return spaced("".join(items), gap if depth else around)


def list_in_columns(dice: Dice, style: Style) -> str:
    """Short items side by side, which are no table."""
    columns = max(1, min(dice.randint(2, 4), int(style.width / (style.size * 13))))
    bullet, rows = dice.choice(BULLETS), dice.randint(2, 6)
    items = (
        region("list_item", hanging(bullet, prose.phrase(dice, 1, 4, style.language), 1.2))
        for _ in range(columns * rows - dice.randrange(columns))
    )
    grid = (
        f"#set par(justify: false);#grid(columns: (1fr,) * {columns}, column-gutter: 1em, "
        f"row-gutter: {style.line_gap + style.size * dice.uniform(0, 0.6):.1f}pt, "
        f"{', '.join(f'[{item}]' for item in items)})"
    )
    return spaced(grid, max(style.gap, style.line_gap + style.size * 0.5))


def bibliography(dice: Dice, style: Style) -> str:
    numbered, first = dice.chance(0.5), dice.randint(1, 40)
    gap = style.line_gap + style.size * dice.pick(0, 0.3, 0.6, 0.9)
    form = dice.pick("\\[{}\\]", "{}\\.")
    entries = [
        hanging(form.format(first + i), prose.citation(dice), 2.3)
        if numbered
        else f"#par(hanging-indent: 1.5em)[{prose.citation(dice)}]"
        for i in range(dice.randint(4, 14))
    ]
    items = [region("list_item", entry, gap, gap) for entry in entries]
    return heading(dice, style, 2) + "".join(items)


def footnote_rules(style: Style) -> str:
    look = style.habits("footnote")
    rule = look.pick("none", "line(length: 30%, stroke: 0.5pt)", "line(length: 30%, stroke: 0.5pt)",
                     "line(length: 100%, stroke: 0.4pt)")  # fmt: skip
    return (
        f"#set footnote.entry(separator: {rule}, gap: {look.uniform(0.4, 0.9):.2f}em, "
        f"clearance: {look.uniform(1.2, 2.6):.1f}em)\n"
        f"#show footnote.entry: it => {{ set text(size: {style.size * look.uniform(0.68, 0.95):.1f}pt);"
        f' set par(leading: {look.uniform(0.42, 0.6):.2f}em); R("footnote", it.note.body) }}\n'
    )


def paragraph_with_footnotes(dice: Dice, style: Style) -> str:
    look, body = style.habits("footnote mark"), ""
    form, hang = look.weighted({"super": 5, "hang": 3, "plain": 2}), look.uniform(1.6, 2.6)
    first = dice.skewed(1, 120)
    for number in range(first, first + dice.skewed(1, 3)):
        note = dice.pick(
            prose.citation(dice), running_text(dice, style, 3, 70), prose.address(dice)
        )
        entry = {
            "super": f"#h({look.pick(0, 0, 1)}em)#super[{number}] {note}",
            "hang": hanging(str(number) + look.pick("", "\\."), note, hang),
            "plain": f"{number}\\. {note}",
        }[form]
        body += running_text(dice, style, 10, 60)
        body += f"#footnote(numbering: _ => [{number}])[{entry}]; "
    return region("text", f"#h({style.indent:.1f}em);{body}", style.gap, style.gap)


def panel(dice: Dice, style: Style) -> str:
    """A call-out or sidebar: ordinary regions on a coloured or framed ground."""
    look = dice.pick("tint", "tint", "frame", "dark")
    inner = replace(style, indent=0, width=style.width - 20, gap=style.line_gap + style.size * 0.7)
    options = (
        f"fill: {rgb(style.tint)}" if look == "tint" else f"stroke: 0.8pt + {rgb(style.accent)}"
    )
    if look == "dark":
        inner, options = replace(inner, ink=WHITE, accent=WHITE), f"fill: {rgb(style.accent)}"
    body = inner.rules() + (heading(dice, inner, dice.pick(2, 3)) if dice.chance(0.65) else "")
    blocks: list[Block] = [paragraph, paragraph, item_list, short_line]
    for _ in range(dice.randint(1, 3)):
        body += dice.choice(blocks)(dice, inner)
    options += f", inset: {dice.uniform(0.6, 1.5):.1f}em, radius: {dice.pick(0, 0, 6)}pt"
    return spaced(body, style.size * 1.6, options)


def pull_quote(dice: Dice, style: Style) -> str:
    body = (
        f"#set par(justify: false, leading: 0.55em);#set align({dice.pick('start', 'center')});"
        f"#text(size: {dice.uniform(1.15, 1.6):.2f}em, fill: {rgb(style.accent)}, "
        f'style: "{dice.pick("italic", "normal")}")[“{running_text(dice, style, 20, 45)}”]'
    )
    return region("text", body, style.size * 2, style.size * 2)
