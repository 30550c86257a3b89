"""Chunks: their text, their size, and what they cite."""

import json
import random
import uuid
from dataclasses import replace
from pathlib import Path

import pytest

from layoutcli import UsageError, chunks_of, markdown, structure_of
from layoutcli.cli.formats import Format
from layoutcli.outputs.chunks import token_counter
from layoutcli.results.spans import Span
from tests.support import results
from tests.support.blocks import LINE
from tests.support.command import REPORT, WREN, layout, records
from tests.support.results import Item, document, heading, item, table, text


def test_a_chunk_stays_in_its_section_and_cites_its_regions():
    result = document(
        [heading("1 Banks"), heading("1.1 Reeds"), text()], [heading("1.2 Hedges"), text()]
    )
    first, second = chunks_of(result)
    assert (first.text, first.headings) == (
        f"1 Banks\n\n1.1 Reeds\n\n{LINE}",
        ("1 Banks", "1.1 Reeds"),
    )
    assert second.headings == ("1 Banks", "1.2 Hedges")
    assert [(c.page, c.id, c.box) for c in second.regions] == [
        (2, r.id, r.box) for r in result.pages[1].regions
    ]


def test_a_long_paragraph_breaks_between_sentences_and_each_part_cites_its_own_page():
    first = (
        "Dr. Reed counted the birds of the upper reach.\nShe then walked on down to the mill and to"
    )
    result = document([text(first)], [text("the ford. Nothing at all was seen on the way back.")])
    assert [(c.text, [r.page for r in c.regions]) for c in chunks_of(result, 60)] == [
        ("Dr. Reed counted the birds of the upper reach.", [1]),
        ("She then walked on down to the mill and to the ford.", [1, 2]),
        ("Nothing at all was seen on the way back.", [2]),
    ]


def test_a_heading_goes_with_the_start_of_a_long_paragraph():
    first, *_ = chunks_of(document([heading("1 Banks"), text("They are green. " * 9)]), 66)
    assert first.text == "1 Banks\n\n" + " ".join(["They are green."] * 3)


def test_a_long_table_breaks_between_rows_and_repeats_its_header():
    rows = [(f"Reach {number}", "7") for number in range(30)]
    chunks = list(chunks_of(document([table(("Name", "Birds"), *rows)]), 100))
    assert len(chunks) > 3
    assert {chunk.text.split("\n")[0] for chunk in chunks} == {"Name | Birds"}
    assert [row for c in chunks for row in c.text.split("\n")[1:]] == list(map(" | ".join, rows))


@pytest.mark.parametrize("seed", range(60))
def test_every_blocks_text_is_in_a_chunk_and_every_chunk_is_under_the_size(seed):
    dice = random.Random(seed)
    words = ["reeds", "Wren", "1.", "•", "Figure 3:", "the", "end.", "¹", "河边", "x" * 45]
    result, size = results.random_document(dice, words), dice.choice([20, 50, 200, 1500])
    chunks = list(chunks_of(result, size))
    assert all(0 < len(chunk.text) < size and chunk.regions for chunk in chunks)
    # In order: what a chunk adds, such as a marker or a table's header, may come between.
    whole = "".join(chunk.text for chunk in chunks)
    rest = iter(whole)
    for block in structure_of(result):
        among = iter(whole) if block.kind == "note" else rest  # a note goes to its section
        assert all(character in among for character in "".join(block.text.split())), block
    assert markdown(replace(result, structure=structure_of(result))) == markdown(result)


def test_a_chunk_must_have_room():
    with pytest.raises(UsageError, match="--chunk-size 5"):
        list(chunks_of(document([text()]), 5))


def test_formulas_are_latex_and_struck_words_are_marked():
    spans = (Span(4, 6, latex="x^2"), Span(13, 19, struck=True), Span(20, 25, bold=True))
    shown = Item("formula", "a\nb", latex=r"\frac{a}{b}")
    (chunk,) = chunks_of(document([text("Pay x² after thirty sixty days.", spans=spans), shown]))
    assert chunk.text == "Pay $x^2$ after ~~thirty~~ sixty days.\n\n$$\\frac{a}{b}$$"
    assert chunk.kinds == ("paragraph", "formula")


def test_a_cut_spares_formulas_and_leaves_struck_text_marked_on_both_sides():
    words = "We know that a + b + c is. Void one here. Void two here."
    spans = (Span(13, 22, latex="a + b + c"), Span(27, len(words), struck=True))
    assert [chunk.text for chunk in chunks_of(document([text(words, spans=spans)]), 21)] == [
        "We know that", "$a + b + c$ is.", "~~Void one here.~~", "~~Void two here.~~",
    ]  # fmt: skip


def test_a_footnote_is_in_the_section_that_cites_it():
    page = [
        heading("1 Banks"),
        text("Cut.¹"),
        heading("2 Water"),
        text(),
        Item("footnote", "¹ Twice.", 8),
    ]
    first, second = chunks_of(document(page))
    assert (first.text, second.text) == ("1 Banks\n\nCut.¹\n\n¹ Twice.", f"2 Water\n\n{LINE}")


def test_ids_are_unique_and_outlast_a_change_elsewhere():
    def ids(result):
        return [uuid.UUID(chunk.id) for chunk in chunks_of(result, 200)]

    result = document([text(), text()], [item("• Reeds " * 24)])
    assert len({*ids(result), *ids(replace(result, source="copy.pdf"))}) == 6
    assert ids(replace(result, pages=result.pages[1:])) == ids(result)[2:]


def test_a_page_number_that_only_the_other_pages_show_is_cited():
    pages = ([text(), text(f"2026 FORM 10-K {n}", size=8, top=300)] for n in (1, 2, 3))
    chunks = chunks_of(document(*pages), 200, furniture="drop")
    assert [(c.printed_page, c.regions[0].printed_page) for c in chunks] == [(n, n) for n in "123"]


@pytest.fixture
def tokenizer():
    """It has a token for each word or sign, adds two, and asks to cut and pad every text."""
    special = {"type": "BertProcessing", "sep": ["[SEP]", 1], "cls": ["[CLS]", 2]}
    cut = {"max_length": 8, "strategy": "LongestFirst", "stride": 0, "direction": "Right"}
    padding = {"strategy": {"Fixed": 99}, "direction": "Right", "pad_to_multiple_of": None,
               "pad_id": 0, "pad_type_id": 0, "pad_token": "?"}  # fmt: skip
    model = {"type": "WordLevel", "vocab": {"?": 0, "[SEP]": 1, "[CLS]": 2}, "unk_token": "?"}
    parts = {"version": "1.0", "truncation": cut, "padding": padding, "added_tokens": [],
             "pre_tokenizer": {"type": "Whitespace"}, "post_processor": special, "model": model}  # fmt: skip
    Path("tokenizer.json").write_text(json.dumps(parts))
    return "tokenizer.json"


def test_a_folder_follows_the_flags_for_tokens_and_furniture(tokenizer):
    count = token_counter(tokenizer)
    assert count("one two, " * 10) == 32
    command = ("detect", REPORT, *WREN, "--pages", "2", "--format", "chunks", "--out-dir", "out")
    layout(*command, "--furniture", "keep")
    before = records(Path("out/report.pdf.chunks.jsonl").read_text())
    layout(*command, "--furniture", "drop", "--chunk-tokens", "40", "--tokenizer", tokenizer)
    after = records(Path("out/report.pdf.chunks.jsonl").read_text())
    assert 30 < max(count(c["text"]) for c in after) < 40 < max(count(c["text"]) for c in before)
    assert ["River Survey" in chunks[0]["text"] for chunks in (before, after)] == [True, False]


@pytest.mark.parametrize("name", ["missing.json", "other.json", "no such/model/at all"])
def test_a_tokenizer_that_does_not_load_is_named(name):
    Path("other.json").write_text("{}")
    with pytest.raises(UsageError, match=f"--tokenizer {name}: "):
        token_counter(name)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"name": "json", "furniture": "drop"}, "--furniture serves"),
        ({"furniture": "all"}, "choose from once"),
        ({"chunk_tokens": 99}, "go together"),
        ({"chunk_tokens": 5, "tokenizer": "a"}, "--chunk-tokens 5"),
        ({"chunk_tokens": 99, "chunk_size": 99}, "not both"),
    ],
)
def test_flags_that_do_not_fit_are_refused(flags, cause):
    usual = {"name": "chunks", "page_markers": False, "chunk_size": None, "images": None}
    with pytest.raises(UsageError, match=cause):
        Format(**usual | flags, image_url=None, overwrite=False, notify=print)
