"""What a page holds besides words: its unit, rules, drawings and images."""

import math

import pytest

from layoutcli.pages.mentions import CHUNK, USER_UNIT, possible_names
from tests.support.page_parts import PHOTO, SAVED_AS, SEEN, in_a_form
from tests.support.pages import prepared, written


@pytest.mark.parametrize("shift", range(-9, 2))
def test_a_name_is_found_between_two_reads(shift):
    assert possible_names(b" " * (CHUNK + shift) + b"/UserUnit 2") == {USER_UNIT}


@SAVED_AS
@pytest.mark.parametrize("unit", [None, 2.5, 10])
def test_user_unit(options, unit):
    def edit(pdf, page):
        if unit:
            page.UserUnit = pdf.make_indirect(unit) if unit == 10 else unit

    assert prepared(written(SEEN, edit, **options)).content.user_unit == (unit or 1)


def test_a_plot_gives_no_rules_and_leaves_those_after_it():
    wave = " ".join(
        f"{50 + n / 100:.2f} {200 + 9 * math.sin(n / 300):.2f} l" for n in range(31_000)
    )
    dot = "96 300 m 96 304 96 304 100 304 c 104 304 104 304 104 300 c 104 296 96 296 96 300 c S "
    content = prepared(written(f"{SEEN} 50 200 m {wave} S {dot} 60 400 200 100 re S")).content
    assert sorted(content.rules) == [
        (60, 200, 60, 300), (60, 200, 260, 200), (60, 300, 260, 300), (260, 200, 260, 300),
    ]  # fmt: skip


def test_drawings_and_images_are_placed_through_forms():
    page = "q 2 0 0 2 10 20 cm /Form Do Q 1000 1000 5 5 re f " + PHOTO
    content = prepared(written(page, in_a_form("10 10 30 40 re f"))).content
    assert (content.drawings, content.images) == (((30, 580, 90, 660),), ((60, 85, 360, 110),))
