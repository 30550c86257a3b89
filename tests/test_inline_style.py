"""Bold, italics, struck text, code and links, as spans of a region's text."""

import pytest
from pikepdf import Array, Dictionary, Name

from layoutcli.content.inline import printed_addresses
from tests.data.formulas.make import FOLDER
from tests.support.pages import HEIGHT, prose, put, regions_of, rule, width, written

FIELDS = ("bold", "italic", "struck", "code", "link")
SENTENCE = "The tenant may not lend the berth, or sublet it."
LEFT, BASELINE = 50, 100


def styles_of(holders):
    """Each span's characters, with the names of its styles or its link."""
    return [
        (
            holder.text[span.start : span.end],
            *(span.link if name == "link" else name for name in FIELDS if getattr(span, name)),
        )
        for holder in holders
        for span in holder.spans
        if span.latex is None
    ]


def styles(content, *annotations, rotation=0):
    def annotate(pdf, page):
        page.Rotate = rotation
        page.Annots = Array([pdf.make_indirect(make(page)) for make in annotations])

    data = written(content, annotate)
    return styles_of(regions_of(data))


def in_fonts(*runs):
    x, content = LEFT, ""
    for text, font in runs:
        content += put(x, BASELINE, text, font=font)
        x += width(text, font=font)
    return content


def sides(words):
    left = LEFT + width(SENTENCE[: SENTENCE.index(words)])
    return left, left + width(words)


def over(words, subtype, **entries):
    left, right = sides(words)
    box = [left, HEIGHT - BASELINE - 2, right, HEIGHT - BASELINE + 9]
    return lambda page: Dictionary(
        Type=Name.Annot, Subtype=Name("/" + subtype), Rect=box, **entries
    )


def link(words, address):
    return over(words, "Link", A=Dictionary(S=Name.URI, URI=address), Border=[0, 0, 0])


def test_each_font_gives_its_style_to_its_own_characters():
    content = in_fonts(
        ("Crews ", "H"), ("must never", "B"), (" board the (", "H"), ("Morning Tern", "I"),
        ("), but call ", "H"), ("moor()", "C"), (".", "H"),
    )  # fmt: skip
    assert styles(content) == [
        ("must never", "bold"),
        ("Morning Tern", "italic"),
        ("moor()", "code"),
    ]


def test_a_typewritten_page_is_not_code():
    assert styles(put(LEFT, BASELINE, SENTENCE, font="C")) == []


@pytest.mark.parametrize(("words", "rise", "struck"), [
    ("not", 3, True), ("may not lend", 2.5, True), ("sub", 3, True), ("not", -1.5, False), ("not", 8, False),
])  # fmt: skip
def test_a_line_through_words_strikes_them_and_one_under_them_does_not(words, rise, struck):
    left, right = sides(words)
    content = (
        put(LEFT, BASELINE, SENTENCE)
        + "0.6 w "
        + rule(left, BASELINE - rise, right, BASELINE - rise)
    )
    assert styles(content) == [(words, "struck")] * struck


def test_a_rule_that_runs_across_the_page_strikes_nothing():
    assert styles(put(LEFT, BASELINE, SENTENCE) + "0.6 w " + rule(10, 97, 490, 97)) == []


def test_an_annotation_strikes_words():
    assert styles(put(LEFT, BASELINE, SENTENCE), over("not lend", "StrikeOut")) == [
        ("not lend", "struck")
    ]


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_link_has_its_words_without_their_comma(rotation):
    found = styles(
        put(LEFT, BASELINE, SENTENCE), link("the berth", "https://example.org/b"), rotation=rotation
    )
    assert found == [("the berth", "https://example.org/b")]


@pytest.mark.parametrize(
    "address", ["javascript:alert(1)", "file:///etc/hosts", "ftp://example.org", "tel:123"]
)
def test_other_schemes_give_no_link(address):
    assert styles(put(LEFT, BASELINE, SENTENCE), link("lend", address)) == []


def test_styles_that_overlap_are_cut_into_spans_that_do_not():
    found = styles(
        put(LEFT, BASELINE, SENTENCE),
        over("may not", "StrikeOut"),
        link("not lend", "mailto:a@example.org"),
    )
    address = "mailto:a@example.org"
    assert found == [("may", "struck"), ("not", "struck", address), ("lend", address)]


@pytest.mark.parametrize(("text", "printed", "address"), [
    ("See https://example.org/a_(b).", "https://example.org/a_(b)", "https://example.org/a_(b)"),
    ("(at www.example.org), or", "www.example.org", "http://www.example.org"),
    ("<http://example.org/?a=1&b=2>", "http://example.org/?a=1&b=2", "http://example.org/?a=1&b=2"),
    ("at https://example.org/tide-\ntables.html today", "https://example.org/tide-\ntables.html", "https://example.org/tide-tables.html"),
    ("at https://example.org.\nThen sail", "https://example.org", "https://example.org"),
    ("Write to a.keeper@example.org.", "a.keeper@example.org", "mailto:a.keeper@example.org"),
])  # fmt: skip
def test_a_printed_address_is_a_link(text, printed, address):
    assert [(text[start:end], link) for (start, end), link in printed_addresses(text)] == [
        (printed, address)
    ]


@pytest.mark.parametrize(
    "text",
    ["5 @ 3.50", "ftp://example.org", "https:// alone", "git@example.org:a/b.git", "www. and"],
)
def test_what_only_looks_like_an_address_is_none(text):
    assert list(printed_addresses(text)) == []


def test_an_annotation_outranks_the_address_that_is_printed():
    content = put(LEFT, BASELINE, "www.example.org")
    found = styles(content, link(SENTENCE, "https://example.org/full"))
    assert found == [("www.example.org", "https://example.org/full")]


def test_cells_have_spans():
    rows = [("Berth", "Fee"), ("North", "4,200"), ("South", "3,100")]
    content = "".join(
        put(LEFT + 100 * column, BASELINE + 16 * row, text, font="I" if text == "South" else "H")
        for row, texts in enumerate(rows)
        for column, text in enumerate(texts)
    )
    content += "0.6 w " + rule(150, 113, 150 + width("4,200"), 113) + prose(LEFT, 200)
    regions = regions_of(written(content), [("table", (45, 88, 185, 138))], certainty=1)
    assert styles_of(regions[0].cells) == [("4,200", "struck"), ("South", "italic")]


def test_a_paper_from_tex_has_its_styles_and_links(detector):
    [page] = detector.detect(FOLDER / "paper.pdf")
    found = styles_of(page.regions)
    assert {("significant", "italic"), ("solve", "code"), ("never", "bold")} <= set(found)
    assert ("the tide tables", "https://example.org/tides") in [
        (" ".join(t.split()), s) for t, s, *_ in found
    ]
    assert any(text == "1" and style.startswith("#page=1&top=") for text, style, *_ in found)
