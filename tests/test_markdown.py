"""Markdown and chunks, from results made by hand."""

import random
import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from layoutcli import UsageError
from layoutcli.outputs.markdown import markdown
from layoutcli.outputs.markdown_text import paragraph
from layoutcli.results.structure import RegionRef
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


def test_a_chunk_stays_in_its_section_and_cites_its_regions():
    result = document(
        [heading("1 Banks"), heading("1.1 Reeds"), text()], [heading("1.2 Hedges"), text()]
    )
    first, second = chunks_of(result)
    assert (first.text, first.headings) == (
        f"1 Banks\n\n1.1 Reeds\n\n{LINE}",
        ("1 Banks", "1.1 Reeds"),
    )
    assert second.headings == ("1 Banks", "1.2 Hedges")
    assert [(c.page, c.id, c.box) for c in second.regions] == [
        (2, r.id, r.box) for r in result.pages[1].regions
    ]


def test_a_long_paragraph_breaks_between_sentences_and_each_part_cites_its_own_page():
    first = (
        "Dr. Reed counted the birds of the upper reach.\nShe then walked on down to the mill and to"
    )
    result = document([text(first)], [text("the ford. Nothing at all was seen on the way back.")])
    assert [(c.text, [r.page for r in c.regions]) for c in chunks_of(result, 60)] == [
        ("Dr. Reed counted the birds of the upper reach.", [1]),
        ("She then walked on down to the mill and to the ford.", [1, 2]),
        ("Nothing at all was seen on the way back.", [2]),
    ]


def test_a_heading_goes_with_the_start_of_a_long_paragraph():
    first, *_ = chunks_of(document([heading("1 Banks"), text("They are green. " * 9)]), 66)
    assert first.text == "1 Banks\n\n" + " ".join(["They are green."] * 3)


def test_a_long_table_breaks_between_rows_and_repeats_its_header():
    rows = [(f"Reach {number}", "7") for number in range(30)]
    chunks = list(chunks_of(document([table(("Name", "Birds"), *rows)]), 100))
    assert len(chunks) > 3
    assert {chunk.text.split("\n")[0] for chunk in chunks} == {"Name | Birds"}
    assert [row for c in chunks for row in c.text.split("\n")[1:]] == list(map(" | ".join, rows))


@pytest.mark.parametrize("seed", range(100))
def test_every_blocks_text_is_in_a_chunk_and_every_chunk_is_under_the_size(seed):
    dice = random.Random(seed)
    words = ["reeds", "Wren", "1.", "•", "Figure 3:", "the", "end.", "¹", "河边", "x" * 45]
    result, size = results.random_document(dice, words), dice.choice([20, 50, 200, 1500])
    chunks = list(chunks_of(result, size))
    assert all(0 < len(chunk.text) < size and chunk.regions for chunk in chunks)
    # In order: what a chunk adds, such as a marker or a table's header, may come between.
    whole = "".join(chunk.text for chunk in chunks)
    rest = iter(whole)
    for block in structure_of(result):
        among = iter(whole) if block.kind == "note" else rest  # a note goes to its section
        assert all(character in among for character in "".join(block.text.split())), block
    assert markdown(replace(result, structure=structure_of(result))) == markdown(result)


def test_a_chunk_must_have_room():
    with pytest.raises(UsageError, match="--chunk-size 5"):
        list(chunks_of(document([text()]), 5))
