"""The provisions of statutes and contracts.

As in DocLayNet, a numbered paragraph is a list item when its lines hang, and text when they do not.
"""

from models.pagegen import prose
from models.pagegen.dice import Dice
from models.pagegen.markup import hanging, indented, region
from models.pagegen.style import Style, rgb
from models.pagegen.text_blocks import ROMAN, paragraph, running_text

ALPHABETS = (tuple("abcdefghijklmn"), ROMAN, tuple("ABCDEFGHIJKLM"))


def _decimal(dice: Dice, depth: int) -> str:
    return "\\.".join(str(dice.skewed(1, 25)) for _ in range(depth))


def _sub_items(dice: Dice, style: Style, depth: int = 0) -> str:
    look = style.habits("sub-items")
    hang, left = look.uniform(1.6, 3.6), look.pick(0, look.uniform(1, 4))
    form = look.pick("({})", "({})", "{})", "{}.")
    gap = look.pick(style.gap, style.gap, style.line_gap)
    alphabet = tuple(map(str, range(1, 15))) if look.chance(0.3) and not depth else ALPHABETS[depth]
    out = ""
    for letter in alphabet[: dice.skewed(2, 7)]:
        words = running_text(dice, style, *dice.pick((2, 10), (6, 30), (12, 55))).rstrip(".")
        words = words[0].lower() + words[1:] + dice.pick(";", ";", "; and", "; or", ",")
        item = hanging(prose.escape(form.format(letter)), words, hang)
        out += indented(region("list_item", item), left + depth * hang, gap)
        if depth < 2 and dice.chance(0.15):
            out += _sub_items(dice, style, depth + 1)
    return out


def provision(dice: Dice, style: Style) -> str:
    """A numbered paragraph that may run into lettered items, and on after them."""
    look = style.habits("provision")
    number = dice.skewed(1, 14)
    mark = look.pick(
        f"\\({number}\\)", f"\\({number}\\)", f"{number}\\.", f"{_decimal(dice, 2)}\\.",
        f"#strong[{number}\\.]—\\(1\\)", f"#strong[Sec\\. {number}\\.]", f"\\({dice.choice('abcde')}\\)",
    )  # fmt: skip
    step = look.pick(0, look.uniform(0.8, 2), look.uniform(2, 4.5))
    step = step or (style.gap <= style.line_gap) * 1.5  # something must show where it begins
    has_items = dice.chance(0.4)
    words = running_text(dice, style, *((4, 40) if has_items else (12, 110)))
    words = words.rstrip(".") + look.pick("—", ":", "\\-") if has_items else words
    out = region("text", f"#h({step:.1f}em);{mark} {words}", style.gap, style.gap)
    if has_items:
        out += _sub_items(dice, style)
        if dice.chance(0.3):
            out += region("text", running_text(dice, style, 4, 45), style.gap, style.gap)
    return out


def clause(dice: Dice, style: Style) -> str:
    """Numbered in the margin, with its later paragraphs under its text."""
    look = style.habits("clause")
    depth, out = look.pick(1, 1, 2, 2, 3), ""
    hang = look.uniform(1.2, 3) + depth
    gap = max(style.gap, style.line_gap + style.size * look.uniform(0, 0.9))
    for _ in range(dice.skewed(1, 4)):
        mark = _decimal(dice, depth) + look.pick("", "\\.")
        mark = f"#strong[{mark}];" if style.habits("bold clause").chance(0.25) else mark
        out += region("list_item", hanging(mark, running_text(dice, style, 6, 90), hang), gap, gap)
        if dice.chance(0.25) and gap > style.line_gap + 0.3 * style.size:
            out += indented(region("text", running_text(dice, style, 8, 70)), hang, gap)
        elif dice.chance(0.2):
            out += indented(_sub_items(dice, style), hang, gap)
    return out


def definitions(dice: Dice, style: Style) -> str:
    left, out = style.habits("definitions").uniform(1, 3), ""
    for _ in range(dice.randint(2, 7)):
        term = prose.phrase(dice, 1, 3, style.language, "lower")
        words = f"“#{dice.pick('text', 'strong')}[{term}];” {running_text(dice, style, 4, 40)}"
        gap = max(style.gap, style.line_gap + 0.25 * style.size)
        out += indented(region("text", words), left, gap)
    return out


def part_heading(dice: Dice, style: Style) -> str:
    """A centred number with its subject below it: two headings."""
    look = style.habits("part")
    noun = look.pick("CHAPTER", "PART", "Article", "SCHEDULE", "ANNEX", "Section", "§")
    number = look.pick(str(dice.skewed(1, 90)), dice.choice(ROMAN).upper())
    subject = prose.phrase(dice, 1, 9, style.language, look.pick("upper", "sentence", "title"))
    close = style.line_gap + style.size * look.uniform(0.1, 1)
    apart = max(style.gap, close) + style.size * look.uniform(0, 1)
    rules = f"#set align(center);#set par(justify: false);#set text(size: {look.uniform(1, 1.2):.2f}em);"
    faces = look.pick(
        ("strong", "strong"), ("strong", "emph"), ("emph", "strong"), ("text", "strong")
    )
    first = region(
        "section_header", f"{rules}#{faces[0]}[{noun} {number}]", apart, close, sticky=True
    )
    second = region("section_header", f"{rules}#{faces[1]}[{subject}]", close, apart, sticky=True)
    return first + second * dice.chance(0.85)


def numbered_section(dice: Dice, style: Style) -> str:
    """A bold heading that hangs from its number as a list item would, close over its text."""
    look = style.habits("numbered section")
    mark = _decimal(dice, look.pick(1, 1, 2)) + look.pick("\\.", "\\.", "")
    subject = prose.phrase(dice, 1, 9, style.language, look.pick("sentence", "title", "upper"))
    face = f"#set text(weight: 700, fill: {rgb(look.pick(style.ink, style.accent))});"
    gap = look.pick(style.line_gap, style.gap, style.gap + style.size * 0.6)
    words = face + hanging(mark, subject, look.uniform(2.6, 4))
    body = look.pick(provision, provision, paragraph, clause)(dice, style)
    return region("section_header", words, gap, style.gap, sticky=True) + body


def centred_lines(dice: Dice, style: Style) -> str:
    """An address, or who signs."""
    lines = [
        dice.pick(prose.name(dice), prose.phrase(dice, 2, 6, style.language, "title"))
        for _ in range(dice.skewed(1, 6))
    ]
    body = f"#set align({dice.pick('center', 'center', 'right')});#set par(justify: false);"
    gap = style.line_gap + style.size
    return region("text", body + " \\ ".join(lines), gap, gap)
