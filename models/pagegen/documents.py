"""Whole documents: which kind, which paper, and which blocks in what mix."""

from dataclasses import replace
from pathlib import Path

from models.pagegen import (
    business,
    clauses,
    figures,
    forms,
    manuals,
    papers,
    patents,
    prose,
    tables,
)
from models.pagegen import text_blocks as text
from models.pagegen.designed import designed_document
from models.pagegen.dice import Dice
from models.pagegen.formulas import formula
from models.pagegen.furniture import ornaments, running_line
from models.pagegen.headings import heading
from models.pagegen.infographics import infographic
from models.pagegen.letters import letter
from models.pagegen.listings import code
from models.pagegen.markup import region
from models.pagegen.newspapers import newspaper, wrapped_picture
from models.pagegen.resumes import resume
from models.pagegen.style import MATHS, Style, choose_style, rgb
from models.pagegen.text_blocks import Block

PRELUDE = Path(__file__).with_name("prelude.typ").read_text(encoding="utf-8")
LINE_NUMBERS = (
    "#set par.line(numbering: n => if calc.rem(n, 5) == 0 { text(size: 0.75em)[#n] }, "
    'numbering-scope: "page", number-clearance: 4pt)\n'
)
PAPERS = {(595, 842): 8, (612, 792): 8, (432, 648): 1.5, (482, 680): 1.5, (504, 720): 1,
          (420, 595): 0.7, (842, 595): 0.6, (612, 1008): 0.2}  # fmt: skip
KINDS = {"paper": 15, "book": 6, "report": 12, "textbook": 8, "annual": 11, "filing": 7, "manual": 13,
         "statute": 11, "contract": 11, "patent": 12, "form": 5, "contents": 3.5, "designed": 21,
         "infographic": 9, "resume": 7, "letter": 3, "handbook": 2, "bill": 9, "slides": 3,
         "newspaper": 5, "schedule": 9, "blank": 0.2}  # fmt: skip
PLACED = {
    "designed": designed_document,
    "infographic": infographic,
    "resume": resume,
    "letter": letter,
    "bill": business.bill,
    "slides": business.table_slides,
    "newspaper": newspaper,
}
OFFICIAL = {"statute", "contract", "patent", "filing", "manual", "schedule"}
PROSE: dict[Block, float] = {text.paragraph: 10, heading: 3, text.short_line: 0.7, text.remark: 0.3}
MIXES: dict[str, dict[Block, float]] = {
    "paper": {**PROSE, heading: 1.8, formula: 5, papers.theorem: 1, figures.figure: 1.6,
              tables.table: 1, text.item_list: 0.6,
              text.paragraph_with_footnotes: 0.7, text.bibliography: 0.3, code: 0.4},
    "book": {**PROSE, heading: 1.2, text.paragraph_with_footnotes: 3, text.quotation: 1,
             figures.figure: 1.2, figures.side_by_side: 0.3, text.item_list: 0.4,
             text.bibliography: 0.2, tables.table: 0.2, wrapped_picture: 0.4},
    "report": {**PROSE, text.item_list: 2, figures.figure: 3.3, tables.table: 2.8, text.panel: 0.5,
               text.paragraph_with_footnotes: 2, figures.side_by_side: 0.5, text.quotation: 0.3,
               text.pull_quote: 0.2, tables.long_table: 0.9, tables.glossary: 0.1},
    "textbook": {**PROSE, heading: 4, text.short_line: 3, formula: 3, text.item_list: 3.5,
                 figures.figure: 2.5, tables.table: 2, text.panel: 1, figures.side_by_side: 0.5,
                 text.paragraph_with_footnotes: 0.6, wrapped_picture: 0.8},
    "annual": {**PROSE, heading: 5.5, tables.accounts: 3, tables.long_table: 0.3,
               tables.glossary: 0.3, text.item_list: 1.2, figures.roster: 0.15,
               figures.portraits: 0.3, figures.figure: 0.4, text.address_block: 0.5,
               figures.signature: 0.2, text.pull_quote: 0.2, text.list_in_columns: 0.2},
    "manual": {**PROSE, heading: 5, text.short_line: 4, code: 4.5, text.item_list: 4,
               tables.table: 1.3, figures.figure: 1, text.panel: 0.5, forms.checkboxes: 0.2,
               manuals.steps: 4, manuals.screenshot: 2, manuals.note: 2, manuals.options: 1.3,
               text.list_in_columns: 0.2},
    "handbook": {manuals.side_heading: 10, tables.table: 0.5, figures.figure: 0.5},
    "filing": {**PROSE, heading: 4, tables.accounts: 4, text.item_list: 2, text.short_line: 1.5,
               clauses.centred_lines: 0.4, clauses.part_heading: 0.4, forms.checkboxes: 0.1,
               business.exhibits: 0.8, business.far_columns: 0.5},
    "schedule": {business.exhibits: 2, business.far_columns: 2, business.page_of_prose_rows: 3,
                 tables.long_table: 2, heading: 1.5, text.paragraph: 1.5},
    "statute": {text.paragraph: 4, heading: 3, clauses.provision: 9, clauses.clause: 2.5,
                clauses.part_heading: 1.5, clauses.definitions: 0.6, clauses.centred_lines: 0.4,
                text.paragraph_with_footnotes: 1, text.item_list: 1.5, tables.long_table: 0.4,
                figures.signature: 0.15, clauses.numbered_section: 3},
    "contract": {**PROSE, heading: 5, text.short_line: 2.5, clauses.clause: 3.5, text.item_list: 5,
                 text.paragraph_with_footnotes: 1.5, tables.table: 1, tables.long_table: 1,
                 clauses.centred_lines: 0.5, clauses.part_heading: 0.5, manuals.note: 0.5,
                 manuals.options: 0.3, tables.glossary: 0.3, clauses.provision: 0.7,
                 clauses.numbered_section: 1.5},
    "patent": {patents.numbered_paragraph: 10, text.paragraph: 2.5, heading: 1.5, patents.claim: 4,
               patents.compounds: 1.2, tables.table: 0.7, formula: 0.4, text.item_list: 0.6},
    "form": {heading: 2.5, text.short_line: 1.5, text.paragraph: 1, forms.form: 3,
             forms.key_values: 3, forms.checkboxes: 2, forms.question: 1.5, text.address_block: 1,
             tables.table: 0.8},
    "contents": {tables.contents: 1},
}  # fmt: skip
COLUMNS = {"paper": (1, 2, 2), "annual": (1, 1, 1, 2, 2, 2, 3, 3, 4), "report": (1, 1, 1, 1, 2),
           "book": (1,) * 8 + (2,), "statute": (1,) * 12 + (2, 2, 3), "patent": (1, 2)}  # fmt: skip


def _opening(dice: Dice, style: Style, kind: str) -> str:
    """The title of a paper or form, or the start of a chapter."""
    if kind == "paper" and dice.chance(0.8):
        return papers.title_block(dice, style)
    if kind not in ("paper", "form", "statute", "contract") and dice.chance(0.9):
        chapter = f"#text(size: 1.6em, weight: 700)[Chapter {dice.randint(1, 20)}]"
        number = region("section_header", chapter, 0, 22) if dice.chance(0.3) else ""
        drop = f"#v({dice.uniform(0, style.height * 0.18):.0f}pt)"
        return drop + number + heading(dice, style, dice.pick(0, 1)) + "#v(1em)"
    out = "#set align(center);" + heading(dice, style, 0, "title")
    for _ in range(dice.randint(1, 3)):
        names = ", ".join(prose.name(dice) for _ in range(dice.skewed(1, 8)))
        line = dice.pick(
            names, prose.date(dice), prose.phrase(dice, 4, 10, style.language, "title")
        )
        out += region("text", f"#set par(justify: false);{line}", style.size * 1.6)
    return out


def _patent_opening(dice: Dice, style: Style, width: float, height: float) -> str:
    out = patents.front_page(dice, style, width, height) if width > 550 and dice.chance(0.6) else ""
    if dice.chance(0.3):
        out += f"#page(columns: 1)[{patents.drawing_sheet(dice, style)}]\n"
    return out + LINE_NUMBERS * dice.chance(0.4)


def _body(dice: Dice, style: Style, kind: str, count: int) -> str:
    # Squaring a random factor lets one kind of block dominate, as in real documents.
    mix = {block: weight * (0.3 + dice.random()) ** 2 for block, weight in MIXES[kind].items()}
    out, previous = [], None
    for _ in range(count):
        block = dice.weighted(mix)
        if block is heading and previous is heading and dice.chance(0.7):
            block = text.paragraph
        if block is previous and block in (forms.form, forms.key_values, code):
            out.append(heading(dice, style))  # back to back, two would look like one
        if block is text.paragraph and previous is heading:
            out.append(text.paragraph(dice, style, indent=style.habits("first").chance(0.4)))
        else:
            out.append(block(dice, style))
        previous = block
    return "".join(out)


def _flowing_document(dice: Dice, kind: str) -> str:
    width, height = dice.weighted(PAPERS)
    columns = dice.choice(COLUMNS.get(kind, (1,))) if width > 500 else 1
    left = width * dice.uniform(0.06, 0.16 if columns == 1 else 0.11)
    right = (
        left if dice.chance(0.65) else width * dice.uniform(0.06, 0.24 if columns == 1 else 0.12)
    )
    top, bottom = (height * dice.uniform(0.075, 0.14) for _ in range(2))
    top *= dice.uniform(1, 1.6) if kind == "annual" else 1
    outdent = width * dice.uniform(0.05, 0.15) * (kind == "manual" and dice.chance(0.55))
    left += outdent
    if kind == "filing" and dice.chance(0.45):  # printed from a browser, small and at the top
        left, right, top, bottom = 20, 20, top * 0.6, height * dice.uniform(0.1, 0.4)
    gutter = dice.uniform(11, 28)
    size = dice.uniform(*((9, 12.5), (8, 11), (7.3, 9.3), (7, 8.5))[columns - 1])
    size *= dice.uniform(0.75, 0.95) if kind in ("annual", "filing") and columns == 1 else 1
    size *= dice.uniform(1, 1.2) if kind == "statute" else 1
    column = (width - left - right - gutter * (columns - 1)) / columns
    style = choose_style(
        dice,
        size,
        column,
        height - top - bottom,
        kind in ("paper", "book", "statute", "patent"),
        kind in OFFICIAL,
    )
    style = replace(
        style, outdent=outdent, maths=dice.chance({"paper": 0.7, "textbook": 0.4}.get(kind, 0))
    )
    header = running_line(dice, style, "page_header") if dice.chance(0.58) else "none"
    header = patents.running_head(dice, style) if kind == "patent" else header
    footer = running_line(dice, style, "page_footer") if dice.chance(0.78) else "none"
    out = style.rules() + text.footnote_rules(style)
    out += (
        f'#show math.equation: set text(font: ("{dice.choice(MATHS)}", "{MATHS[0]}"))\n'
        f"#set columns(gutter: {gutter:.0f}pt)\n"
        f"#set page(width: {width}pt, height: {height}pt, columns: {columns}, "
        f"margin: (left: {left:.0f}pt, right: {right:.0f}pt, top: {top:.0f}pt, bottom: {bottom:.0f}pt), "
        f"header: {header}, footer: {footer}, header-ascent: {dice.randint(22, 50)}%, "
        f"footer-descent: {dice.randint(22, 72)}%, background: {ornaments(dice, style)}, "
        f"fill: {rgb(dice.pale_colour()) if dice.chance(0.05) else 'white'})\n"
    )
    wide = replace(style, width=width - left - right)
    spanning = (
        '#place(top, float: true, scope: "parent", clearance: 1.8em, block(width: 100%)[{}])\n'
    )
    if kind == "patent":
        out += _patent_opening(dice, wide, width, height)
    elif kind != "contents" and dice.chance(
        {"form": 0.7, "paper": 0.5, "statute": 0.15, "contract": 0.15}.get(kind, 0.25)
    ):
        out += spanning.format(_opening(dice, wide, kind))
    elif kind == "annual" and dice.chance(0.6):
        out += spanning.format(heading(dice, wide, dice.pick(0, 1, 1)))
    elif columns > 1 and dice.chance(0.5):
        out += spanning.format(dice.pick(figures.figure, tables.table)(dice, wide))
    lines_per_page = columns * style.height / (size * (0.7 + style.leading))
    count = int(lines_per_page / (3.5 + 55 / style.words_per_line) * dice.uniform(1.6, 2.8))
    # One of these kinds' blocks can fill a page.
    count = {"contents": 1, "schedule": 5}.get(kind, max(6, count))
    return out + _body(dice, style, kind, count)


def document(seed: int) -> str:
    """Typst source of a document of a few pages."""
    dice = Dice(seed)
    kind = dice.weighted(KINDS)
    if kind == "blank":
        return "#page[]"
    if kind in PLACED:
        return PRELUDE + PLACED[kind](dice)
    return PRELUDE + _flowing_document(dice, kind)
