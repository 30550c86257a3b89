"""The one lexicon: sentences' ends, markers, page numbers, and the joining of lines."""

import random

import pytest

from layoutcli.results.spans import Span
from layoutcli.text.lexicon import ends_sentence, list_marker, note_mark, page_number, printed_page
from layoutcli.text.reflow import Spelling
from layoutcli.text.styled import Styled


def test_a_sentence_ends_before_quotes_and_marks_but_not_at_an_abbreviation():
    ending = ["It is so.", "“Is it?”", "as shown.¹²", "as shown.ᵃ", "完了。", "He said no."]
    open_ = ["as follows:", "see e.g.", "Reed et al.", "3.5", "in Fig."]
    assert [text for text in ending + open_ if ends_sentence(text)] == ending


@pytest.mark.parametrize(
    ("text", "kind", "rest"),
    [("•Tea", "bullet", "Tea"), ("- Tea", "dash", "Tea"), ("(iv) Tea", "counter", "Tea"),
     ("3.", "counter", ""), ("2.1 Tea", "decimal", "Tea"), ("[Knu84] Tea", "key", "Tea")],
)  # fmt: skip
def test_a_list_marker_is_told_from_its_item(text, kind, rest):
    marker = list_marker(text)
    assert (marker.kind, text[marker.end :]) == (kind, rest)


@pytest.mark.parametrize("text", ["-5 degrees", "often", "e.g. tea", "1999. A year", "3.5% more"])
def test_other_openings_are_no_markers(text):
    assert list_marker(text) is None
    assert note_mark(text) is None


def test_a_notes_mark_is_given_in_plain_characters():
    marks = [note_mark(text) for text in ("¹² See", "ᵃSee", "∗ See", "3 See", "(b) See")]
    assert [mark.text for mark in marks] == ["12", "a", "*", "3", "(b)"]
    assert [mark.is_clear for mark in marks] == [True, True, True, False, False]


@pytest.mark.parametrize(
    ("line", "number"),
    [("7", "7"), ("- vii -", "vii"), ("Page 7 of 9", "7"), ("Seite 2 von 3", "2"), ("2/3", "2"),
     ("F-12", "F-12"), ("第 3 页", "3"), ("ill", None), ("12/5", None), ("Total 7", None),
     ("7.50", None), ("", None)],
)  # fmt: skip
def test_page_numbers(line, number):
    assert page_number(line) == number


@pytest.mark.parametrize(
    ("furniture", "number"),
    [(["Report 2021", "14"], "14"), (["Acme Ltd · Page 3 of 8 · Draft"], "3"),
     (["Acme | 2021 Form 10-K | 31"], "31"), (["12 | A history of tea"], "12"), (["Chapter 3"], None),
     (["2021"], None), (["4", "5"], None), (["3 March 2021"], None), (["Vol. 12, No. 3"], None)],
)  # fmt: skip
def test_the_printed_page_is_found_among_headers_and_footers(furniture, number):
    assert printed_page(furniture) == number


@pytest.mark.parametrize(
    ("lines", "line"),
    [("con-\ntinue", "continue"), ("pre-\nand post-war", "pre- and post-war"),
     ("anti-\nAmerican", "anti-American"), ("co-op or co-\nop", "co-op or co-op"),
     ("1990-\n1995", "1990-1995"), ("日本\n語", "日本語"),
     ("doi: 10.1016/j.\ncell.2019.05", "doi: 10.1016/j.cell.2019.05"),
     ("https://doi.org/10.\n1000/a.\n0012 is", "https://doi.org/10.1000/a.0012 is"),
     ("at www.\nexample.org/a-\nb/\nc.html now", "at www.example.org/a-b/c.html now"),
     ("at https://\nwww.example.org now", "at https://www.example.org now"),
     ("https://example.org/lo\nng/path", "https://example.org/long/path"),
     ("at https://example.org.\nThe next", "at https://example.org. The next"),
     ("at https://example.org/a\nand more", "at https://example.org/a and more")],
)  # fmt: skip
def test_lines_are_joined(lines, line):
    assert Spelling([lines]).reflowed(Styled(lines)).text == line


def test_spans_keep_their_letters_when_lines_are_joined():
    dice = random.Random(1)
    for _ in range(300):
        text = "".join(dice.choices(["ab", "cd", "-\n", "\n", " ", "  "], k=12))
        start, end = sorted(dice.sample(range(len(text) + 1), 2))
        line = Spelling().reflowed(Styled(text, (Span(start, end, bold=True),)))
        bold = "".join(line.text[span.start : span.end] for span in line.spans)
        assert [*filter(str.isalpha, bold)] == [*filter(str.isalpha, text[start:end])]
        assert "\n" not in line.text
        assert "  " not in line.text
