"""A page's links, widgets and strike-outs."""

import pytest
from pikepdf import Dictionary, Name

from tests.support import pages
from tests.support.page_parts import SEEN
from tests.support.pages import prepared, written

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
