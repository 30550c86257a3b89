"""Pages on which a rule must not fire, and content that looks like a header or a footer."""

import pytest

from layoutcli.regions.rules import RULES
from tests.support.pages import line, prose, put, regions_of, written

FIGURE = "100 280 200 120 re S ", ("picture", (100, 300, 300, 420))
# By rule: what comes close to making it fire, on a page of prose.
NEAR_MISSES = {
    "fixed_pitch": [line("text", 70, 300, "https://example.org/birds", font="C")],
    "opening_title": [line("section_header", 70, 70, "Chapter 2", 20, "B")],
    "stray_lines": [(put(70, 252, "A new paragraph that the model missed."), None)],
    "tabbed_lines": [line("text", 70, 300, "Count:"), line("text", 120, 300, "twelve herons")],
    "named_captions": [FIGURE, line("text", 100, 436, "Figure 3 shows the weir.")],
    "figure_labels": [FIGURE, (put(100, 436, "Source: the keeper"), None)],
    "formula_parts": [(put(70, 300, "Where herons stand, depth = shallow water"), None)],
    "missed_cells": [(prose(x, y, 170), None) for x in (70, 260) for y in (290, 400, 510)],
    "list_markers": [
        (
            put(70, 300, "They counted until day") + put(70, 312, "3. Then it rained."),
            ("text", (68, 290, 180, 315)),
        )
    ],
    "line_breaks": [
        (
            put(70, 300, "Birds seen in", 14) + put(70, 316, "12 Valleys", 14),
            ("section_header", (68, 286, 180, 320)),
        )
    ],
    "doubtful_labels": [
        line("text", 70, 300, "Do not feed the birds.", font="B"),
        line("section_header", 70, 340, "What we found:", font="B"),
        line("section_header", 70, 70, "3 Results", font="B"),
        line("text", 70, 660, "It rained on day 17"),
    ],
    "content_in_margins": [
        line("page_header", 70, 40, "3 Results", 9),
        line("page_footer", 70, 670, "12 Mill Lane, Dunwich", 8),
    ],
    "small_type_at_the_foot": [line("list_item", 70, 600, "3. Go back to the office.")],
    "unmarked_notes": [line("footnote", 70, 660, "[1] Counted from the bridge.", 8)],
}


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_leaves_a_right_page_alone(rule):
    parts = [(prose(70, y), ("text", (68, y - 10, 432, y + 39))) for y in (100, 204)] + NEAR_MISSES[
        rule
    ]
    data, found = written("".join(page for page, _ in parts)), [box for _, box in parts if box]
    assert regions_of(data, found) == regions_of(data, found, RULES)


@pytest.mark.parametrize(
    ("part", "label"),
    [
        (line("page_header", 70, 80, "3.1 Results", font="B"), "section_header"),
        (line("text", 70, 70, "4 Discussion", 12), "section_header"),
        (line("footnote", 70, 660, "a) Counted twice", 8), "footnote"),
        (line("footnote", 70, 660, "and so it goes on.", 8), "footnote"),
        (line("text", 70, 660, "2 Counted from the bridge.", 8), "footnote"),
        (line("page_footer", 70, 660, "* Estimated", 8), "footnote"),
        (
            (
                put(70, 657, "1", 5) + put(82, 660, "http://example.org", 8),
                ("page_footer", (68, 650, 160, 663)),
            ),
            "footnote",
        ),
    ],
)
def test_content_is_never_furniture(part, label):
    page, found = part
    regions = regions_of(written(prose(70, 100) + page), [("text", (68, 90, 432, 140)), found])
    assert sorted(region.label for region in regions) == sorted(["text", label])
