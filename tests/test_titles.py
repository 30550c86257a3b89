"""The title that the model took for a heading."""

import pytest

from tests.support.pages import line, prose, regions_of, written


def label_of(heading, *others, size=20, y=80):
    parts = [line("section_header", 70, y, heading, size, "B"), *others]
    content = prose(70, 200, measure=250) + "".join(content for content, _ in parts)
    found = [("text", (68, 190, 322, 265)), *(detection for _, detection in parts)]
    regions = regions_of(written(content), found, certainty=0.5)
    return next(region.label for region in regions if region.text == heading)


@pytest.mark.parametrize("heading", ["A Year of Birds", "Jane Rush"])
def test_the_largest_heading_of_an_unnumbered_page_is_its_title(heading):
    assert label_of(heading, line("section_header", 70, 180, "Banks", 14, "B")) == "title"


@pytest.mark.parametrize(
    "heading", ["2.1 Banks", "3. Banks", "Chapter 3", "Part IV", "Annex B: Banks", "Introduction"]
)
def test_a_section_is_no_title(heading):
    assert label_of(heading) == "section_header"


@pytest.mark.parametrize(
    ("footer", "expected"),
    [
        ("1", "title"),
        ("Page 1 of 12", "title"),
        ("12 March 2026", "title"),
        ("12", "section_header"),
        ("- 12 -", "section_header"),
        ("Page 12 of 30", "section_header"),
        ("12 The River Trust", "section_header"),
    ],
)
def test_a_page_with_a_later_number_has_no_title(footer, expected):
    assert label_of("Banks", line("page_footer", 70, 680, footer)) == expected


def test_a_title_stands_out_and_comes_before_the_text():
    assert label_of("Banks", size=12) == "section_header"
    assert label_of("Banks", y=320) == "section_header"
