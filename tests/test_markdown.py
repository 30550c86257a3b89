"""Markdown, from results made by hand."""

import random
import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from layoutcli.outputs.markdown import markdown
from layoutcli.outputs.markdown_text import paragraph
from layoutcli.results.spans import Span
from layoutcli.results.structure import RegionRef
from layoutcli.results.types import Notice
from layoutcli.structure.chunks import chunks_of
from layoutcli.structure.document import structure_of
from tests.support import results
from tests.support.results import PROSE, Item, document, heading, item, picture, table, text

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
LINE = PROSE.replace("\n", " ")
MARKUP = [
    *"**__``#>[]()!|~~\\=+-&  aa:<;é.",
    "<b>",
    "&amp;",
    "1.",
    "2)",
    "```",
    "---",
    "[a](b)",
    "[x]",
]


def html(result, **options):
    return PARSER.render(markdown(result, **options)).replace("\n", "")


@pytest.mark.parametrize(
    "plain",
    [
        "snake_case_name and 2 * 3 * 4",
        "[12] costs $5 & up, ~3 kg",
        "x <- a[1] | b # c",
        r"C:\birds",
        "-5 °C",
        "#1 in 2.5 m",
    ],
)
def test_what_no_parser_acts_on_is_not_escaped(plain):
    assert paragraph(plain) == plain


def test_what_gfm_alone_acts_on_is_escaped():
    assert paragraph("www.a.example a@b.example http://c [^1] ~d~") == (
        r"www\.a.example a\@b.example http\://c \[^1] \~d\~"
    )


@pytest.mark.parametrize("seed", range(100))
def test_text_stays_text_in_every_kind_of_block(seed):
    dice = random.Random(seed)
    words = " ".join("".join(dice.choices(MARKUP, k=dice.randint(1, 9))).split()) or "a"
    for one in (text(words), heading(words), item(f"• {words}"), Item("caption", words)):
        (inline,) = (token for token in PARSER.parse(markdown(document([one]))) if token.children)
        shown = [(t.type, t.content) for t in inline.children if t.content or "em_" not in t.type]
        assert [pair for pair in shown if pair != ("text", "")] == [("text", words)]


@pytest.mark.parametrize("body", ["Wow!¹(so)", "A path\\¹ here", "Seen [twice]¹(so) *here*"])
def test_a_notes_reference_makes_no_link_of_what_is_beside_it(body):
    shown = html(document([text(body), Item("footnote", "1 Ibid.")]))
    assert shown == f"<p>{body.replace('¹', '[^1]')}</p><p>[^1]: Ibid. <!-- --></p>"


NOTED_TABLE = document(
    [text(), table(("Reach¹", "a|b"), ("Weir!¹(2)", "4")), Item("footnote", "¹ As mapped.", 8)]
)


def test_the_cells_of_a_pipe_table_cite_one_footnote():
    assert markdown(NOTED_TABLE).endswith(
        "| Reach[^1] | a\\|b |\n| --- | --- |\n| Weir\\![^1]\\(2) | 4 |\n\n[^1]: As mapped.\n"
    )


def test_the_note_of_an_html_table_stays_a_paragraph():
    def spanned(region):
        cells = region.cells and (replace(region.cells[0], column_span=2), *region.cells[2:])
        return replace(region, cells=cells)

    written = markdown(results.with_regions(NOTED_TABLE, spanned))
    assert '<th colspan="2">Reach¹</th>' in written
    assert written.endswith("</table>\n\n¹ As mapped.\n")


def test_footnotes_of_one_number_get_labels_that_differ():
    def page(word):
        return [text(f"It was {word}.¹"), text(), Item("footnote", f"1 It was {word} twice.", 8)]

    blocks = markdown(document(page("cut"), page("sown"))).split("\n\n")
    assert blocks[0:3:2] + blocks[3::2] == [
        "It was cut.[^1]", "[^1]: It was cut twice.", "It was sown.[^1-2]", "[^1-2]: It was sown twice.\n",
    ]  # fmt: skip


def test_lists_render_nested_and_with_their_printed_numbers():
    first = [item("9. a"), item("3. b", left=90), item("(c) d", left=110), item("10. e")]
    second = [item("12. f"), Item("checkbox_selected", "☒ g")]
    assert re.sub(
        "</?p>|<!--.*?-->| +(?=<)", "", html(document(first, second), page_markers=True)
    ) == (
        '<ol start="9"><li>a<ol start="3"><li>b<ul><li>(c) d</li></ul></li></ol></li><li>e</li></ol>'
        '<ol start="12"><li>f</li></ol><ul><li>[x] g</li></ul>'
    )


def test_every_page_has_its_marker():
    found = markdown(document([text()], [], [text()], []), page_markers=True).split("\n\n")
    assert [block.strip("<!-> \n") for block in found] == [
        "page 1",
        LINE,
        "page 2",
        "page 3",
        LINE,
        "page 4",
    ]


def test_a_picture_has_a_place_and_a_link_if_there_is_a_file():
    result = document([picture(), Item("caption", "Figure 1: Reeds] [cut")])
    assert markdown(result) == "<!-- picture -->\n\n*Figure 1: Reeds] [cut*\n"
    assert '<img src="a.png"' in html(result, images={RegionRef(1, 0): "a.png"})


def test_a_table_without_cells_keeps_its_lines():
    result = document([table(("Reach", "Birds"), ("Weir", "7"))])
    assert "<th>Birds</th>" in html(result)
    assert markdown(results.as_released(result)) == "```\nReach Birds\nWeir 7\n```\n"


def test_controls_and_overrides_reach_no_output():
    words = "Re\x1b[2Jeds \u202egpj\x9b"
    result = document([heading(words), text(words), Item("code", words), table((words, "a"))])
    made = markdown(result) + "".join(c.text + "".join(c.headings) for c in chunks_of(result))
    assert "Re[2Jeds gpj" in made
    assert not set(made) & set("\x1b\u202e\x9b")


def spanning(words, part, **style):
    return (Span(words.index(part), words.index(part) + len(part), **style),)


def test_spans_follow_their_words_over_a_hyphen_a_page_and_a_marker():
    first, second = "• The walkers wrote down the name of the long-lived her-", "on colony there."
    result = document(
        [item(first, spans=spanning(first, "her-", bold=True))],
        [text(second, spans=spanning(second, "on colony", bold=True))],
    )
    assert markdown(result).endswith("of the long-lived **heron colony** there.\n")


def test_a_heading_or_caption_is_not_emphasised_twice():
    name, words = "Counts of Ardea", "Figure 1: n herons"
    spans = (Span(0, 9, bold=True), Span(10, 15, bold=True, italic=True))
    caption = Item("caption", words, spans=(Span(0, 9, bold=True), Span(10, 11, latex="n")))
    blocks = markdown(document([text(), heading(name, spans=spans), caption])).split("\n\n")
    assert blocks[1:] == ["## Counts of *Ardea*", "*Figure 1: $n$ herons*\n"]


def test_a_formula_is_displayed_with_its_number_and_one_that_was_not_read_keeps_its_text():
    pieces = [
        Item("formula", "a\nb", latex=r"\frac{a}{b} \tag{3}"),
        text("(3)", latex="", left=400),
    ]
    result = document([*pieces, Item("formula", "∮ x")])
    assert [len(block.regions) for block in structure_of(result)] == [2, 1]
    assert markdown(result, images={RegionRef(1, 2): "f.png"}) == (
        "$$\n\\frac{a}{b} \\tag{3}\n$$\n\n![formula](f.png)\n\n```\n∮ x\n```\n"
    )


@pytest.mark.parametrize(
    ("words", "link", "anchor"),
    [
        ("below", "#page=2&top=0.08", "2-mills--weirs"),
        ("Section 2", "#page=2&top=0.08", "2-mills--weirs"),
        ("Reeds", "#page=2", "reeds-1"),
        ("17", "#page=2&top=0.08", None),
        ("below", "#page=2&top=0.8", None),
        ("below", "#page=9&top=0.08", None),
    ],
)
def test_a_link_within_the_document_leads_to_a_heading_or_nowhere(words, link, anchor):
    line = f"See {words} now."
    first = [text(line, spans=spanning(line, words, link=link)), text(), heading("Reeds"), text()]
    second = [heading("2 Mills & Weirs"), text(), heading("Reeds"), text()]
    written = f"See [{words}](#{anchor}) now." if anchor else line
    assert markdown(document(first, second)).startswith(written)


def test_an_algorithm_keeps_its_formulas_and_its_indentation():
    words = "while x₁ is small\n  - double it"
    result = document([Item("code", words, spans=spanning(words, "x₁", latex="x_1"))])
    assert markdown(result) == "while $x_1$ is small  \n&ensp;&ensp;\\- double it\n"


def test_no_gap_stays_between_a_formula_and_its_full_stop():
    words = "It is a b . Then"
    result = document([text(words, spans=spanning(words, "a b", latex="a/b"))])
    assert markdown(result) == "It is $a/b$. Then\n"


def test_an_address_keeps_its_lines():
    assert html(document([text("Towpath House\n12 Mill Lane\nSalem")])) == (
        "<p>Towpath House<br />12 Mill Lane<br />Salem</p>"
    )


def test_a_pictures_alternative_text_is_its_text():
    result = results.with_regions(document([picture()]), lambda r: replace(r, alt="A *grey* heron"))
    assert markdown(result) == "<!-- picture -->\n\nA \\*grey\\* heron\n"
    assert markdown(result, images={RegionRef(1, 0): "a.png"}) == "![A \\*grey\\* heron](a.png)\n"
    assert [chunk.text for chunk in chunks_of(result)] == ["A *grey* heron"]


@pytest.mark.parametrize(("region", "place"), [(None, 0), (1, 1)])
def test_what_could_not_be_read_has_a_mark_in_its_place(region, place):
    (page,) = document([text(), text("", width=300, height=40), text()]).pages
    page = replace(page, warnings=(Notice("unreadable_script", "not read", region),))
    blocks = markdown(replace(document(), pages=(page,))).split("\n\n")
    assert blocks.index("<!-- unreadable text on page 1 -->") == place
