"""Regions that the user gives: they get their words, and are otherwise left as they are."""

from layoutcli.models.detection import Detection
from layoutcli.regions.layout import given_layout
from tests.support.pages import PROSE, prepared, prose, put, written


def blocks_of(page, found):
    ready = prepared(written(page))
    detections = [Detection(label, 1.0, box, rank=at) for at, (label, box) in enumerate(found)]
    return given_layout(detections, ready.content, ready.plan.frame)


def test_labels_boxes_and_order_stand_and_missed_words_are_recovered():
    page = put(70, 40, "Herons") + prose(70, 100) + prose(70, 200) + put(70, 300, "• A bullet")
    found = [
        ("title", (50, 280, 300, 320)),
        ("page_header", (60, 80, 450, 150)),
        ("footnote", (60, 20, 200, 50)),
    ]
    blocks = blocks_of(page, found)
    assert [(block.label, block.box) for block in blocks if block.score] == found
    texts = {block.label: " ".join(block.text().split()) for block in blocks}
    assert texts == {
        "title": "• A bullet",
        "page_header": PROSE,
        "footnote": "Herons",
        "text": PROSE,
    }


def test_a_box_that_ends_inside_a_line_leaves_the_rest():
    first, rest = blocks_of(put(70, 100, "Herons wade slowly"), [("title", (68, 90, 103, 103))])
    assert (first.text(), rest.text(), rest.score) == ("Herons", "wade slowly", None)


def test_text_in_a_picture_is_its_child():
    picture, child = blocks_of(put(70, 100, "North"), [("picture", (50, 50, 300, 200))])
    assert (picture.text(), child.text(), child.parent) == ("", "North", 0)
