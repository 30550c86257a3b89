"""The entries of a bibliography."""

import pytest

from tests.support.pages import PROSE, prose, put, regions_of, wrapped, written

ENTRY = "Reed, A. and Rush, B. ({}). Counting herons on a tidal river. Journal of Wading Birds, volume twelve."


def set_as_entries(texts, indent):
    content, found = "", []
    for at, text in enumerate(texts):
        first, *rest = wrapped(text, 300)
        y = 120 + 50 * at
        content += put(70, y, first)
        content += "".join(put(70 + indent, y + 12 * n, row) for n, row in enumerate(rest, 1))
        found.append(("text", (68, y - 10, 390, y + 12 * len(rest) + 3)))
    return content, found


def labels_of(texts, indent=15):
    content, found = set_as_entries(texts, indent)
    return [region.label for region in regions_of(written(content), found, certainty=1)]


@pytest.mark.parametrize("key", ["[{}]", "[Knu8{}]"])
@pytest.mark.parametrize(("count", "label"), [(3, "list_item"), (1, "text")])
def test_several_paragraphs_with_citation_keys_are_a_list(key, count, label):
    page = "".join(
        prose(70, 120 + 60 * n, text=f"{key.format(n + 1)} {PROSE}") for n in range(count)
    )
    found = [("text", (68, 110 + 60 * n, 432, 160 + 60 * n)) for n in range(count)]
    assert [r.label for r in regions_of(written(page), found, certainty=1)] == [label] * count


def test_paragraphs_that_hang_and_name_a_year_are_a_list():
    entries = [ENTRY.format(1999), *map(ENTRY.format, (2004, 2011, "2020a"))]
    assert labels_of([*entries, "Printed by the Trust"]) == ["list_item"] * 4 + ["text"]


@pytest.mark.parametrize(
    ("year", "count", "indent"),
    [(1999, 2, 15), ("soon", 4, 15), (1999, 4, 0)],
    ids=["few", "undated", "flush"],
)
def test_other_paragraphs_are_no_bibliography(year, count, indent):
    assert labels_of([ENTRY.format(year)] * count, indent) == ["text"] * count
