"""The structure tree that `layout tag` writes, from regions that are given."""

import io
import random
from dataclasses import replace

import pikepdf
import pypdfium2 as pdfium
import pytest
from pikepdf import Array, Dictionary, Name

from layoutcli import InputError
from layoutcli.results.spans import Span
from layoutcli.results.structure import RegionRef, StructureBlock
from layoutcli.tagging import marking
from layoutcli.tagging.aligning import places_in
from layoutcli.tagging.document import tag_pdf
from layoutcli.tagging.request import TagOptions
from tests.support import pdfs, scans
from tests.support.pages import HEIGHT, PROSE, form, line, prose, put, width, written
from tests.support.tags import Tags, pixels, result_of, tagged

IMAGE, IMAGE_BOX = "q 200 0 0 100 60 400 cm /Noise Do Q\n", (60, 200, 260, 300)


def page(*lines, more="", edit=lambda pdf, page: None):
    """A PDF of these lines, and their regions."""
    return written("".join(content for content, _ in lines) + more, edit), [r for _, r in lines]


def tags_of(data, *pages, **options):
    result = tagged(data, *pages, **options)
    assert pixels(result.data) == pixels(data)
    return Tags(result.data)


def with_blocks(data, regions, *blocks):
    """Each block is a kind, a text, the ids of its regions, and its other fields."""
    made = tuple(
        StructureBlock(number, kind, text, tuple(RegionRef(1, r) for r in ids), **more)
        for number, (kind, text, ids, more) in enumerate(blocks)
    )
    document = replace(result_of(data, regions), structure=made)
    return Tags(tag_pdf(data, document, TagOptions()).data)


def annotation(pdf, subtype, box, **entries):
    left, top, right, bottom = box
    rect = [left, HEIGHT - bottom, right, HEIGHT - top]
    return pdf.make_indirect(
        Dictionary(Subtype=Name(subtype), Rect=rect, Border=[0, 0, 0], **entries)
    )


def test_the_tree_has_the_given_order_and_furniture_is_an_artifact():
    data, (text, heading, footer) = page(
        line("text", 60, 200, "Herons stand below the weir."),
        line("section_header", 60, 150, "Herons", 14, "B"),
        line("page_footer", 240, 680, "7"),
        more="60 520 m 400 520 l S",
    )
    tags = with_blocks(
        data,
        [heading, text, footer],
        ("heading", "Herons", [0], {"level": 3}),
        ("paragraph", "Herons stand below the weir.", [1], {}),
    )
    assert tags.outline == [("H1", "Herons "), ("P", "Herons stand below the weir. ")]
    assert tags.artifacts == {"/Footer": "7", "": "¤"}


def test_a_paragraph_runs_over_pages_and_loses_only_the_hyphen_that_breaks_a_word():
    def painter(*rows):
        def paint(canvas):
            for number, row in enumerate(rows):
                canvas.drawString(60, 600 - 14 * number, row)

        return paint

    first = ("The keeper writes down all the infor-", "mation that a well-known and well-")
    data = pdfs.drawn(painter(*first), painter("known method gives her."))
    tags = tags_of(data, *[[("text", (50, 85, 400, 125))]] * 2)
    text = "The keeper writes down all the information that a well-known and well-known method gives her. "
    assert tags.outline == [("P", text)]
    assert tags.artifacts == {"": "-"}


def test_lists_nest_and_their_labels_are_cut_from_their_lines():
    data, regions = page(
        line("list_item", 60, 100, "1. Walk the bank."),
        line("list_item", 80, 114, "• At dawn."),
        line("list_item", 60, 128, "2. Count the birds."),
    )
    tags = tags_of(data, regions)
    inner = ("L", ("LI", ("Lbl", "• "), ("LBody", "At dawn. ")))
    first = ("LI", ("Lbl", "1. "), ("LBody", "Walk the bank. ", inner))
    assert tags.outline == [("L", first, ("LI", ("Lbl", "2. "), ("LBody", "Count the birds. ")))]
    assert [each.A.ListNumbering for each in tags.all("L")] == [Name.Decimal, Name.Disc]


def test_a_note_at_the_foot_of_a_page_does_not_end_a_list():
    texts = ["Walk.", "In winter.", "Count.", "Then rest.", "Go home."]
    data, regions = page(*(line("text", 60, 100 + 20 * n, text) for n, text in enumerate(texts)))
    kinds = ["list_item", "note", "list_item", "paragraph", "list_item"]
    tags = with_blocks(data, regions, *((kind, texts[n], [n], {}) for n, kind in enumerate(kinds)))
    first = ("LI", ("LBody", "Walk. ", ("Note", ("P", "In winter. "))))
    assert tags.outline == [
        ("L", first, ("LI", ("LBody", "Count. "))),
        ("P", "Then rest. "),
        ("L", ("LI", ("LBody", "Go home. "))),
    ]


def test_a_row_that_is_one_operation_becomes_cells_with_scoped_headers():
    rows = [
        ("Bird", "Spring", "Autumn"),
        ("Heron", "12", "3"),
        ("Wren", "7", "19"),
        ("Coot", "5", "8"),
    ]
    content = ""
    for number, row in enumerate(rows):
        font = "H" if number else "B"
        cells = "".join(f"({cell}) {100 * (width(cell, 10, font) - 90):.2f} " for cell in row)
        content += f"BT /{font} 10 Tf 60 {600 - 16 * number} Td [{cells}] TJ ET\n"
    tags = tags_of(written(content), [("table", (50, 85, 330, 155))])
    [(role, head, *body)] = tags.outline
    assert (role, head) == ("Table", ("TR", *(("TH", f"{cell} ") for cell in rows[0])))
    assert body == [
        ("TR", ("TH", f"{a} "), ("TD", f"{b} "), ("TD", f"{c} ")) for a, b, c in rows[1:]
    ]
    assert [each.A.Scope for each in tags.all("TH")] == [Name.Column] * 3 + [Name.Row] * 3


def test_spans_and_missing_cells_make_a_regular_table():
    words = [(60, 100, "Counts"), (60, 120, "Heron"), (160, 120, "many"), (160, 140, "few")]
    data = written("".join(put(*word) for word in words))
    document = result_of(data, [("table", (50, 85, 250, 165))])
    [region] = document.pages[0].regions
    cell = region.cells[0]
    cells = (
        replace(
            cell, row=0, column=0, column_span=2, row_span=1, header=True, box=(50, 85, 250, 105)
        ),
        replace(
            cell, row=1, column=0, column_span=1, row_span=1, header=False, box=(50, 105, 150, 125)
        ),
        replace(
            cell, row=1, column=1, column_span=1, row_span=2, header=False, box=(150, 105, 250, 165)
        ),
    )
    document = replace(
        document, pages=(replace(document.pages[0], regions=(replace(region, cells=cells),)),)
    )
    tags = Tags(tag_pdf(data, document, TagOptions()).data)
    rows = ("TR", ("TH", "Counts ")), ("TR", ("TD", "Heron "), ("TD", "many few ")), ("TR", ("TD",))
    assert tags.outline == [("Table", *rows)]
    assert (tags.all("TH")[0].A.ColSpan, tags.all("TD")[1].A.RowSpan) == (2, 2)


@pytest.mark.parametrize(
    ("alt", "has_caption", "expected"),
    [("Grey noise", True, "Grey noise"), (None, True, "Figure 1: The weir."), (None, False, None)],
)
def test_alternative_text_is_the_users_or_the_caption_and_else_is_left_to_do(
    alt, has_caption, expected
):
    captions = [line("caption", 60, 315, "Figure 1: The weir.")] * has_caption
    data, regions = page(*captions, more=IMAGE)
    result = tagged(data, [("picture", IMAGE_BOX, alt), *regions], language="en", title="Weir")
    tags = Tags(result.data)
    assert tags.outline[0] == ("Figure", "¤")
    assert tags.all("Figure")[0].get("/Alt") == expected
    lacks = [(number, notice.region) for number, notice in result.to_do if notice.code == "no_alt"]
    assert lacks == [(1, 0)] * (expected is None)


def test_an_empty_alt_makes_decoration_and_an_image_without_a_box_is_listed():
    data = written(IMAGE)
    for regions, is_listed in (([("picture", IMAGE_BOX, "")], False), ([], True)):
        result = tagged(data, regions)
        assert Tags(result.data).artifacts == {"": "¤"}
        assert ("stray_image" in {notice.code for _, notice in result.to_do}) == is_listed


def test_the_authors_alt_is_read_and_outlives_a_replacement_of_the_tags():
    data, regions = page(line("text", 60, 100, "Herons stand below the weir."), more=IMAGE)
    first = tagged(data, [*regions, ("picture", IMAGE_BOX, "Grey noise")], declare_ua=True).data
    again = [*regions, ("picture", (62, 203, 255, 298)), ("picture", (300, 400, 400, 500))]
    assert [r.alt for r in result_of(first, again).pages[0].regions] == [None, "Grey noise", None]
    tags = tags_of(first, again[:2], replace_tags=True)
    assert tags.outline == [("P", "Herons stand below the weir. "), ("Figure", "¤")]
    assert tags.all("Figure")[0].Alt == "Grey noise"
    assert b"pdfuaid:part" not in tags.pdf.Root.Metadata.read_bytes()


def test_formulas_notes_and_contents():
    data, regions = page(
        line("text", 60, 100, "So x = 2 holds."),
        line("formula", 60, 130, "1 < 3"),
        line("footnote", 60, 600, "1 In winter."),
        line("document_index", 60, 300, "Herons . . . . . . . . 12"),
    )
    tags = with_blocks(
        data,
        regions,
        ("paragraph", "So x = 2 holds.", [0], {"spans": (Span(3, 8, latex="x=2"),)}),
        ("formula", "1 < 3", [1], {}),
        ("note", "In winter.", [2], {"marker": "1"}),
        ("contents", "Herons . . . . . . . . 12", [3], {}),
    )
    assert tags.outline == [
        ("P", "So ", ("Formula", "x = 2 "), "holds. "),
        ("Formula", "1 < 3 "),
        ("Note", ("Lbl", "1 "), ("P", "In winter. ")),
        ("TOC", ("TOCI", ("Reference", "Herons 12 "))),
    ]
    assert [str(each.Alt).replace(" ", "") for each in tags.all("Formula")] == ["x=2", "1<3"]
    [note] = tags.all("Note")
    assert pikepdf.NameTree(tags.pdf.Root.StructTreeRoot.IDTree)[str(note.ID)] == note


def test_blocks_that_share_a_region_or_name_theirs_out_of_order_keep_their_words():
    both = put(60, 100, "Herons. They stand still."), ("text", (55, 85, 300, 105))
    data, regions = page(line("text", 60, 50, "2"), line("text", 60, 70, "Birds"), both)
    tags = with_blocks(
        data,
        regions,
        ("heading", "2 Birds", [1, 0], {"level": 1}),
        ("heading", "Herons.", [2], {"level": 2}),
        ("paragraph", "They stand still.", [2], {}),
    )
    assert tags.outline == [("H1", "2 Birds "), ("H2", "Herons. "), ("P", "They stand still. ")]
    with tags.pdf.open_outline() as outline:
        assert [(a.title, [b.title for b in a.children]) for a in outline.root] == [
            ("2 Birds", ["Herons."])
        ]


def test_links_widgets_and_comments_stand_among_the_words():
    def annotate(pdf, page):
        start = 60 + width("See the ")
        page.Annots = [
            annotation(pdf, "/Link", (start, 90, start + width("river map"), 103),
                       A=Dictionary(S=Name.URI, URI="https://example.org")),
            annotation(pdf, "/Widget", (100, 138, 200, 152), FT=Name.Tx, T="name", TU="Your name"),
            annotation(pdf, "/Text", (400, 160, 420, 180), Contents="Check this"),
            annotation(pdf, "/Popup", (400, 200, 480, 280)),
        ]  # fmt: skip
        pdf.Root.AcroForm = Dictionary(Fields=[page.Annots[1]])

    lines = line("text", 60, 100, "See the river map first."), line("text", 60, 150, "Name:")
    data, regions = page(*lines, edit=annotate)
    tags = with_blocks(
        data,
        regions,
        ("paragraph", "See the river map first.", [0], {}),
        ("paragraph", "Name:", [1], {}),
    )
    assert tags.outline[0] == ("P", "See the ", ("Link", ("/Link",), "river map "), "first. ")
    assert tags.outline[1][:2] == ("P", "Name: ")
    assert set(tags.outline[1][2:]) == {("Form", ("/Widget",)), ("Annot", ("/Text",))}
    assert tags.pdf.pages[0].Annots[0].Contents == "river map"
    assert tags.pdf.pages[0].Tabs == Name.S


def test_a_highlight_and_a_field_are_described_by_the_words_of_the_page():
    def annotate(pdf, page):
        quad = [59, 610, 94, 610, 59, 597, 94, 597]
        page.Annots = [
            annotation(pdf, "/Highlight", (59, 90, 94, 103), QuadPoints=quad),
            annotation(pdf, "/Widget", (100, 138, 200, 152), FT=Name.Tx, T="f1"),
        ]
        pdf.Root.AcroForm = Dictionary(Fields=[page.Annots[1]])

    lines = line("text", 60, 100, "Herons wait."), line("text", 60, 150, "Name:")
    data, regions = page(*lines, edit=annotate)
    tags = tags_of(data, regions)
    highlight, widget = tags.pdf.pages[0].Annots
    assert (tags.all("Annot")[0].Alt, highlight.get("/Contents")) == ("Herons", None)
    assert widget.TU == "Name"


def test_a_form_that_is_drawn_twice_is_tagged_at_each_place():
    def add_form(pdf, page):
        inner = (
            "/P <</MCID 0>> BDC"
            + put(60, 100, "Herons wait.")
            + "EMC"
            + put(60, 130, "Wrens sing.")
        )
        page.Resources.XObject.Twice = form(pdf, inner)

    data = written("/Twice Do 1 0 0 1 0 -200 cm /Twice Do", add_form)
    regions = [("text", (55, y - 12, 200, y + 4)) for y in (330, 100, 130, 300)]
    texts = ["Wrens sing. ", "Herons wait. ", "Wrens sing. ", "Herons wait. "]
    assert tags_of(data, regions).outline == [("P", text) for text in texts]


ODD_CONTENT = {
    "quotes": "BT /H 10 Tf 12 TL 60 612 Td (Herons wait) ' 1 0.2 (all day.) \" ET",
    "unbalanced": "Q EMC q q /Note BMC BT /H 10 Tf 60 600 Td (Herons wait) Tj 0 -12 Td (all day.) Tj ET",
    "backwards": put(60, 112, "all day.") + put(95, 100, "wait") + put(60, 100, "Herons"),
    "layer": "/OC /On BDC" + put(60, 100, "Herons wait") + "EMC" + put(60, 112, "all day."),
    "old tags": "/Artifact BMC" + put(60, 100, "Herons wait") + "EMC /H1 <</MCID 4>> BDC"
    + put(60, 112, "all day.") + "EMC",
    "hidden": put(60, 100, "secret", before="1 g") + put(60, 100, "Herons wait") + put(60, 112, "all day."),
    "twice": put(60.3, 100, "Herons wait") + put(60, 100, "Herons wait") + put(60, 112, "all day."),
    "gaps": "BT /H 10 Tf 0.1 Tc 60 600 Td [(Herons)-300(wait)]TJ 0 -12 Td [(all)-300(day.)]TJ ET",
    "inline image": "q 9 0 0 9 400 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q "
    + put(60, 100, "Herons wait") + put(60, 112, "all day."),
}  # fmt: skip


@pytest.mark.parametrize("name", ODD_CONTENT)
def test_the_words_come_once_and_in_order_however_they_are_drawn(name):
    data = written(ODD_CONTENT[name])
    assert tags_of(data, [("text", (55, 88, 200, 116))]).outline == [("P", "Herons wait all day. ")]


@pytest.mark.parametrize("rotate", [90, 180, 270])
def test_a_turned_and_cropped_page(rotate):
    data, regions = page(
        line("text", 60, 100, "Herons wait."), line("text", 60, 400, "Wrens sing.")
    )
    data = pdfs.edited(data, lambda pdf: setattr(pdf.pages[0].obj, "Rotate", 0))
    data = pdfs.reframed(data, rotate, (30, 40), (5, 10, 15, 20), inherited=True)
    assert tags_of(data, regions[::-1]).outline == [("P", "Wrens sing. "), ("P", "Herons wait. ")]


def test_a_page_whose_unit_is_an_inch():
    def in_inches(pdf, page):
        page.UserUnit, page.MediaBox = 72, [0, 0, 500 / 72, 700 / 72]

    data = written(f"{1 / 72:f} 0 0 {1 / 72:f} 0 0 cm {prose(60, 100)}", in_inches)
    assert tags_of(data, [("text", (0.5, 1, 6.5, 2.5))]).outline == [("P", PROSE + " ")]


def test_text_that_is_found_in_no_line_is_listed():
    data, regions = page(line("text", 60, 100, "Herons wait."))
    document = result_of(data, regions)
    moved = written(put(60, 400, "Herons wait."))
    for file, is_listed in ((data, False), (moved, True)):
        to_do = tag_pdf(file, document, TagOptions()).to_do
        assert ("no_text" in {notice.code for _, notice in to_do}) == is_listed


def test_a_crooked_scan_becomes_searchable_where_its_words_are():
    def paint(canvas):
        canvas.setFont("Helvetica", 14)
        for number, row in enumerate(
            ["The keeper walks the bank at dawn", "and counts every heron she sees."]
        ):
            canvas.drawString(20, 120 - 17 * number, row)
        canvas.circle(60, 40, 20, fill=1)

    image = scans.lying(scans.scan(paint, (280, 160)), 2)
    data = scans.scanned_pdf(image)
    result = tagged(
        data, [("text", (10, 15, 270, 75)), ("picture", (30, 95, 90, 145), "A disc")], ocr="auto"
    )
    assert pixels(result.data) == pixels(data)
    text = "The keeper walks the bank at dawn and counts every heron she sees. "
    assert Tags(result.data).outline == [("P", text), ("Figure", " ")]
    with pdfium.PdfDocument(result.data) as pdf:
        text_page = pdf[0].get_textpage()
        left, bottom, _, _ = text_page.get_charbox(text_page.search("heron").get_next()[0])
    assert (left, bottom) == pytest.approx((20 + width("and counts every ", 14), 103), abs=4)


def test_a_cut_that_changes_the_drawing_is_undone_and_listed(monkeypatch):
    monkeypatch.setattr(marking, "NUDGES", (b"900",))
    data, regions = page(line("list_item", 60, 100, "1. Walk the bank."))
    result = tagged(data, regions)
    assert pixels(result.data) == pixels(data)
    assert Tags(result.data).outline == [("L", ("LI", ("Lbl", ""), ("LBody", "1. Walk the bank.")))]
    assert "merged" in {notice.code for _, notice in result.to_do}


def test_nothing_is_given_if_a_page_would_draw_otherwise(monkeypatch):
    monkeypatch.setattr(marking, "SPACE", b"<0002>")  # a letter's shape
    data, regions = page(line("text", 60, 100, "Herons wait."))
    with pytest.raises(InputError, match="page 1 would not draw as before"):
        tagged(data, regions)


GERMAN = "Die Reiher stehen am Morgen unter dem Wehr und warten auf die Fische."


@pytest.mark.parametrize(
    ("own", "asked", "language"),
    [(None, None, "de"), ("de_CH", None, "de-CH"), ("x", None, "de"), ("de", "en", "en")],
)
def test_the_language_is_asked_for_or_the_files_or_detected(own, asked, language):
    def set_language(pdf, page):
        if own:
            pdf.Root.Lang = own

    data, regions = page(line("text", 60, 100, GERMAN), edit=set_language)
    assert Tags(tagged(data, regions, language=asked).data).pdf.Root.Lang == language


@pytest.mark.parametrize(
    ("own", "asked", "title"),
    [
        ("Weir & <birds>", None, "Weir & <birds>"),
        ("Microsoft Word - a.doc", None, "Herons"),
        ("Weir", "Åer", "Åer"),
    ],
)
def test_the_title_and_the_claim(own, asked, title):
    def set_title(pdf, page):
        pdf.docinfo.Title = own

    data, regions = page(line("title", 60, 100, "Herons", 20), edit=set_title)
    tags = Tags(tagged(data, regions, title=asked, declare_ua=bool(asked)).data)
    metadata = tags.pdf.open_metadata()
    assert metadata["dc:title"] == tags.pdf.docinfo.Title == title
    assert tags.pdf.Root.ViewerPreferences.DisplayDocTitle is tags.pdf.Root.MarkInfo.Marked is True
    assert (b"pdfuaid:part" in tags.pdf.Root.Metadata.read_bytes()) == bool(asked)


@pytest.mark.parametrize(("printed", "stays"), [(Name.ON, False), (Name.OFF, True)])
def test_layers_keep_an_automatic_state_only_if_it_switches_something(printed, stays):
    def switch(pdf, page):
        layer = page.Resources.Properties.On
        layer.Usage = Dictionary(Print=Dictionary(PrintState=printed))
        pdf.Root.OCProperties.D.AS = [
            Dictionary(Event=Name.Print, Category=[Name.Print], OCGs=[layer])
        ]

    data, regions = page(line("text", 60, 100, "Herons wait."), edit=switch)
    result = tagged(data, regions)
    assert ("/AS" in Tags(result.data).pdf.Root.OCProperties.D) == stays
    assert ("layers" in {notice.code for _, notice in result.to_do}) == stays


@pytest.mark.parametrize("kind", [{}, {"R": 3, "aes": False, "metadata": False}])
def test_an_encrypted_file_keeps_its_passwords_and_permissions(kind):
    data, regions = page(line("text", 60, 100, "Herons wait."))
    rights = pikepdf.Permissions(modify_other=False, print_highres=False)
    data = pdfs.edited(
        data, encryption=pikepdf.Encryption(user="user", owner="owner", allow=rights, **kind)
    )
    with pytest.raises(InputError, match="permissions forbid changes"):
        tagged(data, regions, password="user")
    result = tagged(data, regions, password="owner").data
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(io.BytesIO(result))
    tags = Tags(result, "user")
    assert (tags.outline, tags.pdf.allow) == ([("P", "Herons wait. ")], rights)


def test_permissions_hold_even_if_the_owner_has_no_password():
    data, regions = page(line("text", 60, 100, "Herons wait."))
    rights = pikepdf.Permissions(modify_other=False)
    data = pdfs.edited(data, encryption=pikepdf.Encryption(user="", owner="", allow=rights, R=4))
    for password in (None, "for another file"):
        with pytest.raises(InputError, match="permissions forbid changes"):
            tagged(data, regions, password=password)
    assert Tags(tagged(data, regions, password="").data).pdf.allow == rights


@pytest.mark.parametrize("is_signed", [True, False])
def test_a_signature_is_refused_but_an_empty_field_for_one_is_not(is_signed):
    def sign(pdf, page):
        value = {"V": Dictionary(Contents=b"\1\2")} if is_signed else {}
        kid = pdf.make_indirect(Dictionary(T="signature", FT=Name.Sig, **value))
        pdf.Root.AcroForm = Dictionary(Fields=Array([Dictionary(T="parent", Kids=[kid])]))

    data, regions = page(line("text", 60, 100, "Herons wait."), edit=sign)
    if is_signed:
        with pytest.raises(InputError, match="is signed"):
            tagged(data, regions)
    else:
        assert tags_of(data, regions).outline == [("P", "Herons wait. ")]


def test_places_are_in_order_and_find_all_that_was_only_added_to():
    dice = random.Random(1)
    for _ in range(300):
        target = "".join(dice.choices("abcdefgh-", k=dice.randrange(12)))
        other = "".join(dice.choices("abcdefgh-", k=dice.randrange(12)))
        places = [place for place in places_in(target, other) if place is not None]
        assert len(places_in(target, other)) == len(other)
        assert places == sorted(places)
        assert set(places) <= set(range(len(target)))
        distinct = "".join(dict.fromkeys(target))
        added = "".join(letter + dice.choice(["", "", "X"]) for letter in distinct)
        assert places_in(distinct, added) == [
            None if c == "X" else distinct.index(c) for c in added
        ]
