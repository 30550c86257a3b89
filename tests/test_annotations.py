"""A page's links, widgets and strike-outs, and the text that annotations draw."""

import pytest
from pikepdf import Dictionary, Name

from tests.support import pages
from tests.support.page_parts import NEW, OLD, PATCH, SEEN, in_a_form
from tests.support.pages import prepared, put, read, written

pytestmark = pytest.mark.filterwarnings("ignore:This document has 1 form widget")
RECT, BOX = [70, 590, 170, 610], (70, 90, 170, 110)


def content_with(subtype, make=lambda pdf: {}, **entries):
    def edit(pdf, page):
        own = Dictionary(
            Type=Name.Annot, Subtype=Name(f"/{subtype}"), Rect=RECT, **entries, **make(pdf)
        )
        page.Annots = [pdf.make_indirect(own)]

    return prepared(written(SEEN, edit)).content


@pytest.mark.parametrize(
    ("address", "targets"),
    [("https://example.org/a?b=1", ["https://example.org/a?b=1"]), ("www.example.org", ["http://www.example.org"]),
     ("javascript:print()", []), ("file:///tmp/notes", [])],
)  # fmt: skip
def test_a_link_leads_to_the_web_or_nowhere(address, targets):
    links = content_with("Link", A=Dictionary(S=Name.URI, URI=address)).links
    assert [(link.box, link.target) for link in links] == [(BOX, target) for target in targets]


def test_a_link_within_the_file_names_its_page_and_height():
    content = content_with("Link", lambda pdf: {"Dest": [pdf.pages[0].obj, Name.XYZ, 0, 525, 0]})
    assert [link.target for link in content.links] == ["#page=1&top=0.25"]


def test_a_strike_out_has_a_box_for_each_line():
    quads = [70, 610, 170, 610, 70, 600, 170, 600, 70, 600, 120, 600, 70, 590, 120, 590]
    struck = content_with("StrikeOut", QuadPoints=quads).strikeouts
    assert struck == ((70, 90, 170, 100), (70, 100, 120, 110))


@pytest.mark.parametrize(
    ("entries", "has_looks", "is_ticked"),
    [({"V": Name.Yes}, False, True), ({"V": Name.Off}, False, False), ({}, False, False),
     ({"V": Name.Yes}, True, True), ({"V": Name.Yes, "AS": Name.Off}, True, False), ({"AS": Name.Yes}, True, True)],
)  # fmt: skip
def test_a_box_is_ticked_as_drawn_or_else_by_its_value(entries, has_looks, is_ticked):
    def looks(pdf):
        states = Dictionary(Yes=pages.form(pdf, ""), Off=pages.form(pdf, ""))
        return {"AP": Dictionary(N=states)} if has_looks else {}

    [box] = content_with("Widget", looks, FT=Name.Btn, T="agreed", **entries).widgets
    assert (box.kind, box.name, box.box, box.is_ticked) == ("checkbox", "agreed", BOX, is_ticked)


@pytest.mark.parametrize(("flags", "value"), [(0, "Quay 4"), (1 << 13, "")])
def test_a_text_field_gives_its_value_unless_that_is_a_password(flags, value):
    parent = Dictionary(T="address", FT=Name.Tx, Ff=flags)
    [field] = content_with("Widget", Parent=parent, T="street", TU="Street", V="Quay 4").widgets
    assert (field.name, field.tooltip, field.value) == ("address.street", "Street", value)


def annotated(subtype, look, **entries):
    """An edit that adds an annotation, which draws `look` on the whole page."""

    def edit(pdf, page):
        own = {"Rect": [0, 0, 500, 700], "F": 4, "AP": Dictionary(N=pages.form(pdf, look))}
        page.Annots = [pdf.make_indirect(Dictionary(Subtype=Name(f"/{subtype}"), **own | entries))]

    return edit


@pytest.mark.parametrize(
    ("subtype", "flags"), [("Watermark", 4), ("Line", 4), ("FreeText", 1), ("Stamp", 0)]
)
def test_whatever_an_annotation_writes_is_read(subtype, flags):
    assert read(written(SEEN, annotated(subtype, put(70, 300, OLD), F=flags))) == f"{NEW} {OLD}"


@pytest.mark.parametrize("look", ["", put(70, 300, OLD)], ids=["blank", "written"])
def test_an_annotation_does_not_hide_inherited_resources(look):
    def edit(pdf, page):
        in_a_form(SEEN)(pdf, page)
        annotated("Widget", look, FT=Name.Sig, T="signature")(pdf, page)
        pdf.Root.Pages.Resources = page.Resources
        del page.obj["/Resources"]

    assert read(written("/Form Do", edit)) == (f"{NEW} {OLD}" if look else NEW)


@pytest.mark.parametrize("streams", [1, 2])
def test_an_annotation_is_placed_whatever_the_content_leaves_open(streams):
    def edit(pdf, page):
        annotated("Stamp", put(70, 300, OLD))(pdf, page)
        page.contents_add(b"1 0 0 1 0 -50 cm q q ", prepend=True)
        if streams == 1:
            page.contents_coalesce()

    own, *_, last = prepared(written(SEEN, edit)).content.words
    assert (round(own.bottom), round(last.bottom)) == (150, 300)


def test_an_annotation_hides_the_text_that_it_covers():
    assert read(written(put(70, 100, OLD), annotated("FreeText", PATCH + SEEN))) == NEW


def test_a_value_that_the_page_prints_too_is_given_once():
    assert read(written(SEEN, annotated("Stamp", put(70.5, 100, NEW)))) == NEW


def test_white_text_of_an_annotation_is_read_on_a_dark_page():
    page = written("60 590 300 25 re f", annotated("FreeText", put(70, 100, NEW, before="1 g")))
    assert read(page) == NEW
