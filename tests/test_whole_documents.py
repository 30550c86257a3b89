"""Whole documents, typeset here, through every stage; their Markdown is compared in full.

The pages are plain and conventional, so that any sound detector gives the same Markdown.
"""

import io

import pikepdf
import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import (
    BaseDocTemplate,
    Frame,
    PageBreak,
    PageTemplate,
    Paragraph,
    Spacer,
    Table,
)

from layoutcli import chunks_of, markdown
from tests.support import pdfs

WIDTH, HEIGHT, MARGIN, GUTTER = 595, 842, 72, 22
BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=11, leading=14, spaceAfter=10)
ITEM = ParagraphStyle("item", BODY, leftIndent=28, bulletIndent=12, spaceAfter=5)
CAPTION = ParagraphStyle("caption", BODY, fontSize=10, alignment=1, spaceBefore=10, spaceAfter=6)
SENTENCES = (
    "The walkers counted every bird that they saw or heard along the towpath.",
    "They wrote down the reach in which it was found, with the hour and the weather.",
    "Wind keeps small birds low, and one passing boat can clear a whole reach.",
    "The reed beds held twice as many birds for their length as any other kind of bank.",
    "Numbers rise through the spring as the warblers arrive, and peak in June.",
)


def prose(count, start=0):
    return " ".join(SENTENCES[(start + at) % len(SENTENCES)] for at in range(count))


def heading(words, size):
    style = ParagraphStyle(
        "heading", fontName="Helvetica-Bold", fontSize=size, leading=1.2 * size, spaceBefore=14,
        spaceAfter=8,
    )  # fmt: skip
    return Paragraph(words, style)


def table(rows, widths, ruled=True):
    style = [("FONT", (0, 0), (-1, 0), "Helvetica-Bold", 10), ("VALIGN", (0, 0), (-1, -1), "TOP")]
    if ruled:
        style.append(("GRID", (0, 0), (-1, -1), 0.5, "black"))
    else:
        style += [(side, (0, row), (-1, row), 0.7, "black") for side, row in
                  (("LINEABOVE", 0), ("LINEBELOW", 0), ("LINEBELOW", -1))]  # fmt: skip
    return Table(rows, widths, style=style, repeatRows=1, spaceAfter=16)


def pipes(rows):
    head, *body = ([cell.replace("\n", " ") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))


def typeset(story, margins, columns=1):
    """`margins` gives a page's header, and what stands left and in the middle at its foot."""

    def draw(canvas, template):
        header, footer, number = margins(template.page)
        canvas.setFont("Helvetica", 8.5)
        canvas.drawString(MARGIN, HEIGHT - 38, header)
        canvas.drawString(MARGIN, 36, footer)
        canvas.drawCentredString(WIDTH / 2, 36, number)

    width = (WIDTH - 2 * MARGIN - (columns - 1) * GUTTER) / columns
    frames = [
        Frame(MARGIN + at * (width + GUTTER), MARGIN, width, HEIGHT - 2 * MARGIN, 0, 0, 0, 0)
        for at in range(columns)
    ]
    buffer, pages = io.BytesIO(), [PageTemplate(frames=frames, onPage=draw)]
    BaseDocTemplate(buffer, pagesize=(WIDTH, HEIGHT), pageTemplates=pages).build(story)
    return buffer.getvalue()


def blocks(document, **options):
    return markdown(document, **options).strip().split("\n\n")


WORKS = [
    ["Reach", "Work", "Cost"],
    ["Weir", "New steps", "1,204.50"],
    ["Mill", "Renewal of the\nOuter Fence", "318.00"],
    ["Ford", "Hedge laying", "96.25"],
    ["Lock", "Two benches", "742.10"],
]
RULES = (
    "Start within an hour of sunrise, on a dry morning with little wind.",
    "Record birds that are heard as well as those that are seen.",
    "Do not compare the two lists until the last bridge.",
)


@pytest.fixture(scope="module")
def report(detector, tmp_path_factory):
    styled = (
        'Walkers <b>must never</b> feed <i>Ardea cinerea</i>, as <a href="https://birds.example/r">'
        'the rules</a> and <a href="#works">section 2</a> say. It costs <strike>ten</strike> twelve.'
    )
    story = [
        heading("A Year of Birds on the Lower River", 22),
        heading("1 Method", 15),
        Paragraph(f"{prose(3)} {styled} {prose(2)}", BODY),
        heading("1.1 Rules of the walk", 12),
        Paragraph(prose(4, 1), BODY),
        *(Paragraph(rule, ITEM, bulletText="•") for rule in RULES),
        Spacer(0, 6),
        *(Paragraph(prose(9, start), BODY) for start in range(3)),
        Paragraph("In short, " + ", and ".join([SENTENCES[0][:-1].lower()] * 22) + ".", BODY),
        heading('<a name="works"/>2 Works', 15),
        Paragraph(prose(5, 2), BODY),
        Paragraph("Table 1: Works on each reach.", CAPTION),
        table(WORKS, [110, 170, 90], ruled=False),
        Paragraph(prose(6, 3), BODY),
    ]
    data = typeset(story, lambda page: ("River Trust, annual survey", "", str(page + 6)))
    return detector.detect_document(pdfs.save(tmp_path_factory.mktemp("whole") / "a.pdf", data))


def test_a_report(report):
    styled = (
        "Walkers **must never** feed *Ardea cinerea*, as [the rules](https://birds.example/r) and "
        "[section 2](#2-works) say. It costs ~~ten~~ twelve."
    )
    assert blocks(report) == [
        "River Trust, annual survey",
        "# A Year of Birds on the Lower River",
        "## 1 Method",
        f"{prose(3)} {styled} {prose(2)}",
        "### 1.1 Rules of the walk",
        prose(4, 1),
        "\n".join(f"- {rule}" for rule in RULES),
        *(prose(9, start) for start in range(3)),
        "In short, " + ", and ".join([SENTENCES[0][:-1].lower()] * 22) + ".",
        "## 2 Works",
        prose(5, 2),
        "*Table 1: Works on each reach.*",
        pipes(WORKS),
        prose(6, 3),
    ]
    assert blocks(report, furniture="drop") == blocks(report)[1:]


def test_a_reports_chunks_cite_the_printed_page(report):
    *_, last = chunks_of(report)
    assert (last.headings, last.printed_page, last.source_sha256) == (
        ("A Year of Birds on the Lower River", "2 Works"), "8", report.source_sha256,
    )  # fmt: skip
    assert last.kinds == ("heading", "paragraph", "caption", "table")


def entries(count, start=0):
    return [["Date", "Details", "Amount"]] + [
        [f"{1 + n % 28:02}.03.2031", f"Mooring fee, berth {n}", f"{37 * n % 900 + 10}.50"]
        for n in range(start, start + count)
    ]


def test_three_customers_statements_stay_apart(detector):
    people = [
        ("Ann Alder", 1001, "3,795.39"),
        ("Bob Birch", 1002, "61.34"),
        ("Cy Cedar", 1003, "0.16"),
    ]

    def margins(page):
        name, number, balance = people[page - 1]
        return f"Statement {number} for {name}", f"Closing balance {balance}", ""

    rows = [entries(12, 20 * at) for at in range(3)]
    story = [part for own in rows for part in (table(own, [110, 230, 110]), PageBreak())]
    found = blocks(detector.detect_document(pdfs.save("a.pdf", typeset(story[:-1], margins))))
    assert [block.lstrip("# ").strip("*") for block in found] == [
        block
        for page, own in enumerate(rows, 1)
        for block in (margins(page)[0], pipes(own), margins(page)[1])
    ]


def test_one_table_over_two_pages_under_a_running_header(detector):
    rows = entries(56)
    data = typeset([table(rows, [110, 230, 110])], lambda n: ("Harbour dues", "", f"Page {n} of 2"))
    assert blocks(detector.detect_document(pdfs.save("a.pdf", data))) == [
        "Harbour dues",
        pipes(rows),
    ]


def test_a_paper_in_two_columns_with_its_references_in_order(detector):
    small = ParagraphStyle("small", ITEM, fontSize=9, leading=11, leftIndent=18, bulletIndent=0,
                           bulletFontName="Times-Roman", bulletFontSize=9, spaceAfter=3)  # fmt: skip
    cited = [f"Reed, A. and Rush, B. Herons of the lower river, part {n}. Birds 12, 171 (20{n:02})."
             for n in range(1, 13)]  # fmt: skip
    long = "In short, " + ", and ".join([SENTENCES[2][:-1].lower()] * 12) + "."
    story = [
        heading("1 Introduction", 13),
        *(Paragraph(prose(7, start), BODY) for start in range(2)),
        heading("2 Results", 13),
        Paragraph(long, BODY),
        Paragraph(prose(5), BODY),
        heading("References", 13),
        *(Paragraph(entry, small, bulletText=f"{n}.") for n, entry in enumerate(cited, 1)),
    ]
    data = typeset(story, lambda page: ("", "", str(page)), columns=2)
    assert blocks(detector.detect_document(pdfs.save("a.pdf", data))) == [
        "## 1 Introduction", prose(7), prose(7, 1), "## 2 Results", long, prose(5), "## References",
        "\n".join(f"{n}. {entry}" for n, entry in enumerate(cited, 1)),
    ]  # fmt: skip


def test_a_pages_label_is_its_printed_number(detector):
    def labelled(pdf):
        roman = pikepdf.Dictionary(S=pikepdf.Name.r, St=4)
        pdf.Root.PageLabels = pikepdf.Dictionary(Nums=[0, roman])

    path = pdfs.save("a.pdf", pdfs.edited(pdfs.articles(1), labelled))
    assert detector.detect_document(path).pages[0].printed_page == "iv"
