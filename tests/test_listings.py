"""Text in a fixed-pitch font that is a listing, and text that only looks like one."""

from functools import partial

import pytest

from layoutcli.regions.block import block_of
from layoutcli.regions.listings import with_listings_whole
from tests.support.pages import line, prepared, prose, put, regions_of, width, written

typed = partial(line, font="C")


def labels_of(*parts):
    page = written("".join(drawn for drawn, _ in parts))
    return [region.label for region in regions_of(page, [found for _, found in parts], certainty=1)]


@pytest.mark.parametrize(
    ("text", "is_code"),
    [
        ("count birds.csv --by day", True),
        ("cat birds.csv | sort", True),
        ("cd ~/birds", True),
        ("--by day", False),
        ("well-kept birds - and more", False),
    ],
)
def test_a_command_is_code(text, is_code):
    page = prose(70, 100) + put(70, 200, text, font="C")
    found = [("text", (68, 90, 432, 140)), ("text", (68, 190, 72 + width(text, font="C"), 203))]
    _, command = regions_of(written(page), found)
    assert (command.label == "code") == is_code


def test_a_closing_brace_stays_on_its_own_line():
    page = prose(70, 100) + put(94, 200, "count(birds);", font="C") + put(70, 212, "}", font="C")
    found = [("text", (68, 90, 432, 140)), ("code", (68, 190, 180, 215))]
    _, listing = regions_of(written(page), found, certainty=1, is_final=True)
    assert listing.text.split("\n") == ["    count(birds);", "}"]


@pytest.mark.parametrize("header", [[], [line("page_header", 70, 40, "Manual")]])
def test_a_listing_on_a_typewritten_page_does_not_swallow_its_prose(header):
    labels = labels_of(
        *header,
        typed("text", 70, 200, "To count the birds of one day, call this:"),
        typed("code", 90, 224, "count(birds, day)"),
        typed("text", 70, 248, "To list them by name instead, call this:"),
        typed("code", 90, 272, "names(birds, day)"),
    )
    assert labels[len(header) :] == ["text", "code", "text", "code"]


def test_a_listings_pieces_are_joined_and_a_sentence_in_it_is_given_back():
    code = [(100, 100, "count <- function(x) {"), (112, 112, "sum(x)"), (100, 124, "}")]
    sentence, call = (70, 142, "It may then be called like this:"), (100, 160, "count(herons)")
    page = "".join(put(*row, font="C") for row in (*code, call)) + put(*sentence)
    words = prepared(written(page)).content.words
    pieces = [block_of(words[:5], "code"), block_of(words[5:], "code")]
    blocks = sorted(with_listings_whole(pieces), key=lambda block: block.top)
    assert [(block.label, block.line_texts) for block in blocks] == [
        ("code", [text for *_, text in code]),
        ("text", [sentence[-1]]),
        ("code", [call[-1]]),
    ]
