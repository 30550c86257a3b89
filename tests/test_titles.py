"""A document's title, and the headings that only look like one."""

import pytest

from tests.support.pages import line, prose, regions_of, written


def label_of(heading, found_as, *others, y=80):
    page, (_, box) = line(found_as, 70, y, heading, 20, "B")
    page += prose(70, 200, measure=250) + "".join(content for content, _ in others)
    found = [("text", (68, 190, 322, 265)), *(detection for _, detection in others)]
    regions = regions_of(written(page), [*found, (found_as, box)], certainty=0.5)
    return next(region.label for region in regions if region.text == heading)


def test_a_title_stays_one():
    section = line("section_header", 70, 180, "Banks", 14, "B")
    assert label_of("A Year of Birds", "title", section) == "title"


@pytest.mark.parametrize(
    "heading", ["2.1 Banks", "3. Banks", "Chapter 3", "Part IV", "Annex B: Banks", "Introduction"]
)
def test_a_section_is_no_title(heading):
    assert label_of(heading, "section_header") == "section_header"


@pytest.mark.parametrize("footer", ["12", "- 12 -", "Page 12 of 30", "12 The River Trust"])
def test_a_page_with_a_later_number_has_no_title(footer):
    number = line("page_footer", 70, 680, footer)
    assert label_of("Banks", "section_header", number) == "section_header"
