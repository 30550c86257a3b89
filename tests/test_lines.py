"""Words into lines, and the shortcuts that most lines take."""

import random
import sys
import unicodedata

import pytest

from layoutcli.text.lines import UNUSUAL_LETTER, lines_of
from layoutcli.text.scripts import CJK, RIGHT_TO_LEFT
from layoutcli.text.words import Word


def word(text, left, baseline, size=10):
    box = left, baseline - 0.75 * size, left + size * len(text) / 2, baseline + 0.2 * size
    return Word(text, box, box, size)


@pytest.mark.parametrize("seed", [None, *range(5)])
def test_lines_are_the_same_in_whatever_order_words_are_stored(seed):
    words = [
        word("T", 0, 112, 30), word("he", 20, 100), word("reeds", 35, 100), word("1", 61, 97, 6),
        word("were", 20, 112), word("cut", 45, 112),
        word("in", 0, 124), word("late", 15, 124), word("May", 40, 124),
    ]  # fmt: skip
    if seed is not None:
        random.Random(seed).shuffle(words)
    lines = lines_of(words)
    assert [line.text() for line in lines] == ["T he reeds 1", "were cut", "in late May"]
    assert [line.box for line in lines[1:]] == [(20, 104.5, 60, 114), (0, 116.5, 55, 126)]


def test_no_usual_letter_changes_a_lines_order_or_spacing():
    usual = UNUSUAL_LETTER.sub("", "".join(map(chr, range(sys.maxunicode + 1))))
    assert set("aé’—€→") < set(usual)
    assert not RIGHT_TO_LEFT.search(usual)
    assert not CJK.search(usual)
    assert not any(map(unicodedata.combining, usual))
