"""A word's glyphs, and the characters that their names stand for."""

import pytest
from pikepdf import Dictionary, Name

from tests.support import pages
from tests.support.page_parts import SEEN, in_a_form
from tests.support.pages import prepared, put, read, width, written


def renamed(base, names, meanings=None, **entries):
    """An edit that gives the font /H these glyphs, from the code of `a` on."""

    def edit(pdf, page):
        font = pages.font(pdf, base, meanings, **entries)
        font.Encoding = Dictionary(Differences=[ord("a"), *(Name(f"/{name}") for name in names)])
        page.Resources.Font.H = font

    return edit


def test_a_glyph_knows_its_place_and_type():
    [word] = prepared(written(put(70, 100, "W", font="B") + put(79.44, 100, "ad"))).content.words
    assert [(glyph.text, glyph.font, glyph.bold, glyph.text_object) for glyph in word.glyphs] == [
        ("W", "Helvetica-Bold", True, 0), ("a", "Helvetica", False, 1), ("d", "Helvetica", False, 1),
    ]  # fmt: skip
    origins = [glyph.origin for glyph in word.glyphs]
    assert origins == [pytest.approx((x, 100), abs=0.01) for x in (70, 79.44, 79.44 + width("a"))]
    assert word.glyphs[1].advance == pytest.approx(width("a"), abs=0.01)
    assert word.mixed


def test_text_objects_are_counted_through_forms():
    page = written(SEEN + "/Form Do " + put(70, 300, "last"), in_a_form(put(70, 200, "inner")))
    *_, inner, last = prepared(page).content.words
    assert (inner.glyphs[0].text_object, last.glyphs[0].text_object) == (1, 2)


def test_an_accent_is_a_glyph_of_its_word():
    page = put(70, 100, "cafe") + put(70 + width("caf") + 1, 100, "´")
    [word] = prepared(written(page)).content.words
    assert (word.text, sorted(glyph.text for glyph in word.glyphs)) == ("café", [*"acef", "´"])


def test_a_name_overrules_a_false_unicode_map():
    edit = renamed("Symbol", ["theta", "summation"], {"a": "✓", "b": "X"})
    data = written(put(70, 100, "a b") + put(70, 200, "Heron", font="T"), edit)
    assert read(data) == "θ ∑ Heron"
    theta = prepared(data).content.words[0]
    assert [(glyph.name, glyph.code) for glyph in theta.glyphs] == [("theta", ord("a"))]
    assert theta.mathematical
