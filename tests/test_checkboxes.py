"""Boxes that can be ticked: as characters, as drawings and as a form's fields."""

import random

import pytest
from PIL import Image, ImageDraw

from layoutcli.structure.document import structure_of
from tests.support import pdfs
from tests.support.pages import (
    HEIGHT,
    line,
    prose,
    put,
    regions_of,
    rule,
    summary,
    width,
    written,
)
from tests.support.results import Item, document

ON, OFF = "checkbox_selected", "checkbox_unselected"
MEANINGS = {"O": "☐", "X": "☒", "Q": "□", "Z": "■"}


def square(x, y, side=9, paint="S"):
    """`y` is its bottom, from the top."""
    return f"{x} {HEIGHT - y} {side} {side} re {paint}\n"


def crossed(x, y, side=9):
    return (
        square(x, y, side)
        + rule(x + 2, y - 2, x + side - 2, y - side + 2)
        + rule(x + 2, y - side + 2, x + side - 2, y - 2)
    )


def found(content, detections=(), **options):
    return summary(regions_of(written(content, meanings=MEANINGS), detections, **options))


def test_a_list_that_the_model_boxed_as_one_is_parted_and_keeps_its_question():
    content = (
        put(70, 100, "Which did you see?") + put(70, 114, "X Herons") + put(70, 128, "O Wrens")
    )
    assert found(content, [("text", (68, 88, 170, 132))]) == [
        ("text", "Which did you see?"),
        (ON, "☒ Herons"),
        (OFF, "☐ Wrens"),
    ]


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("X Yes O No", [(ON, "☒ Yes"), (OFF, "☐ No")]),
        ("Yes X No O", [(ON, "Yes ☒"), (OFF, "No ☐")]),
        ("XYes ONo", [(ON, "☒ Yes"), (OFF, "☐ No")]),
        ("Q Yes Q No", [(OFF, "☐ Yes"), (OFF, "☐ No")]),
    ],
)
def test_answers_on_the_line_of_their_question(answers, expected):
    content, detection = line("text", 70, 100, f"Was the path dry? {answers}")
    assert found(content, [detection]) == [("text", "Was the path dry?"), *expected]


def test_drawn_boxes_are_read_by_what_is_in_them():
    content = square(70, 101) + crossed(70, 121) + square(70, 141) + put(72, 139, "x")
    content += put(85, 100, "Herons") + put(85, 120, "Wrens") + put(85, 140, "Swifts")
    assert found(content) == [(OFF, "☐ Herons"), (ON, "☒ Wrens"), (ON, "☒ Swifts")]


def test_a_checkbox_takes_the_lines_that_hang_under_it_and_no_more():
    content = square(70, 101) + put(85, 100, "I walked the whole of the bank from the weir to the")
    content += put(85, 112, "old bridge") + put(70, 124, "Signed by the keeper")
    assert found(content) == [
        (OFF, "☐ I walked the whole of the bank from the weir to the old bridge"),
        ("text", "Signed by the keeper"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        put(70, 100, "Q Herons") + put(70, 120, "Q Wrens"),
        put(70, 100, "Put a X beside each bird that you saw"),
        put(70, 100, "and so the count is even. Q"),
        put(70, 100, "Q p and Q q"),
        square(70, 101, paint="f") + put(85, 100, "Herons"),
        crossed(70, 101) + put(85, 100, "Herons"),
        square(70, 101, 11) + put(73, 99, "3") + put(87, 100, "Herons"),
        square(70, 101) + square(79, 101) + square(88, 101),
    ],
    ids=["bullets", "sentence", "proof", "logic", "swatch", "icon", "badge", "no words"],
)
def test_what_only_looks_like_a_checkbox_is_left_alone(content):
    page = content + prose(70, 300)
    assert not {ON, OFF} & set(dict(found(page)))


def test_squares_are_checkboxes_where_one_is_ticked():
    content = put(70, 100, "Q Herons") + put(70, 120, "X Wrens")
    assert found(content) == [(OFF, "☐ Herons"), (ON, "☒ Wrens")]


@pytest.mark.parametrize("label", ["table", "picture", "page_header"])
def test_a_region_goes_only_if_it_holds_nothing_but_checkboxes(label):
    content = square(70, 101) + put(85, 100, "Herons") + square(70, 121) + put(85, 120, "Wrens")
    alone = found(content, [(label, (69, 91, 119, 123))], certainty=1)
    assert alone == [(OFF, "☐ Herons"), (OFF, "☐ Wrens")]
    content += put(200, 100, "Twelve") + put(200, 120, "Three")
    regions = found(content, [(label, (69, 91, 240, 123))], certainty=1, is_final=True)
    labels = [name for name, _ in regions]
    assert label in labels
    assert OFF not in labels


@pytest.mark.parametrize(("across", "down"), [((300, 345), 0), ((70, 300), 18)])
def test_answers_are_read_after_their_question_and_not_as_columns(across, down):
    content = ""
    for y, question in ((100, "Was the path dry?"), (150, "Was the gate shut?")):
        content += put(70, y, question)
        content += put(across[0], y + down, "X Yes") + put(across[1], y + down, "O No")
    assert [text for _, text in found(content)] == [
        "Was the path dry?", "☒ Yes", "☐ No", "Was the gate shut?", "☒ Yes", "☐ No",
    ]  # fmt: skip


def test_a_large_box_does_not_make_an_exponent_of_its_word():
    content = put(70, 106, "O", size=22) + put(92, 100, "Age")
    assert found(content) == [(OFF, "☐ Age")]


def fields(canvas):
    form = canvas.acroForm
    for at, (bird, options) in enumerate(
        [("Herons", {"checked": True}), ("Wrens", {}), ("Swifts", {"annotationFlags": "hidden"})]
    ):
        form.checkbox(name=bird, x=70, y=600 - 30 * at, size=12, **options)
        canvas.drawString(88, 602 - 30 * at, bird)
    for at, time in enumerate(["Dawn", "Dusk"]):
        form.radio(name="time", value=time, selected=bool(at), x=70, y=480 - 30 * at, size=12)
        canvas.drawString(88, 482 - 30 * at, time)


def test_a_forms_fields_give_their_state():
    assert summary(regions_of(pdfs.drawn(fields))) == [
        (ON, "☒ Herons"),
        (OFF, "☐ Wrens"),
        ("text", "Swifts"),
        (OFF, "☐ Dawn"),
        (ON, "☒ Dusk"),
    ]


def test_a_table_keeps_the_state_of_its_fields_in_its_cells():
    def table(canvas):
        for at, bird in enumerate(["Herons", "Wrens", "Swifts"]):
            canvas.drawString(70, 602 - 20 * at, bird)
            canvas.acroForm.checkbox(name=bird, x=250, y=600 - 20 * at, size=11, checked=at == 1)

    (region,) = regions_of(pdfs.drawn(table), [("table", (66, 85, 266, 144))], certainty=1)
    assert [cell.text for cell in region.cells] == ["Herons", "☐", "Wrens", "☒", "Swifts", "☐"]


def test_checkboxes_on_one_line_are_items_of_one_level_even_in_bold():
    row = [Item(ON, "Yes ☒", 14, True, top=100), Item(OFF, "No ☐", 14, True, top=100, left=130)]
    blocks = structure_of(document([*row, Item("text", "Thank you for the count. " * 9)]))
    assert [(b.kind, b.level, b.marker, b.text) for b in blocks[:2]] == [
        ("list_item", 1, "☒", "Yes"),
        ("list_item", 1, "☐", "No"),
    ]


@pytest.mark.parametrize("seed", range(8))
def test_every_word_and_box_stays_in_exactly_one_region(seed):
    dice, content, expected = random.Random(seed), "", []
    for y in range(100, 400, 13):
        x = dice.choice([70, 70, 85])
        for _ in range(dice.randint(1, 7)):
            word = dice.choice(["O", "X", "O", "dry?", "Yes", *pdfs.VOCABULARY[:4]])
            content += put(x, y, word)
            expected.append(MEANINGS.get(word, word))
            x += width(word) + dice.choice([4, 4, 9, 30])
    label = dice.choice(["text", "list_item", OFF])
    regions = found(content, [(label, (60, 85, 300, 250))])
    assert OFF in dict(regions)
    assert sorted(word for _, text in regions for word in text.split()) == sorted(expected)


def test_boxes_that_follow_their_words_keep_them_when_the_line_goes_on():
    content = put(70, 300, "Male X") + put(115, 300, "Female O") + put(172, 300, "Age: 42")
    assert found(content) == [(ON, "Male ☒"), (OFF, "Female ☐"), ("text", "Age: 42")]


@pytest.mark.parametrize(
    "lines",
    [
        ["Smoker: Yes X No O Age: 42"],
        ["Poor O O X O O Excellent"],
        ["Legend: X = done, O = open"],
        ["1. O Book the ferry", "2. X Pack the tent", "3. O Lock the gate"],
    ],
    ids=["either side", "scale", "legend", "numbered"],
)
def test_boxes_whose_words_are_in_doubt_stay_in_their_text(lines):
    content = "".join(put(70, 100 + 14 * at, text) for at, text in enumerate(lines))
    regions = found(content)
    assert not {ON, OFF} & set(dict(regions))
    assert len(" ".join(text for _, text in regions).split()) == len(" ".join(lines).split())


@pytest.mark.parametrize(
    "mark",
    [put(70.5, 100, "x"), put(72, 99, "x", 7, "B"), rule(72, 98, 76, 94) + rule(72, 94, 76, 98)],
)
def test_a_mark_over_an_empty_ballot_box_ticks_it(mark):
    content = put(70, 100, "O") + mark + put(85, 100, "Herons") + put(70, 120, "O Wrens")
    assert found(content) == [(ON, "☒ Herons"), (OFF, "☐ Wrens")]


def test_a_filled_square_among_empty_ones_is_the_chosen_answer():
    assert found(put(70, 100, "Member: QYes ZNo QUnsure")) == [
        ("text", "Member:"), (OFF, "☐ Yes"), (ON, "☒ No"), (OFF, "☐ Unsure"),
    ]  # fmt: skip


def test_a_drawn_square_after_a_phrase_ends_a_proof_unless_it_has_a_column():
    content = put(70, 100, "Hence x = 0") + square(132, 101)
    assert found(content) == [("text", "Hence x = 0")]
    content += put(70, 120, "Hence y = 0") + square(132, 121)
    assert [label for label, _ in found(content)] == [OFF, OFF]


def test_the_next_question_is_not_part_of_a_long_answer():
    answer = "O Yes, and I will attend the annual meeting in person"
    parts = line("text", 70, 100, answer), line("text", 70, 114, "2. Which day suits you best?")
    regions = found("".join(content for content, _ in parts), [box for _, box in parts])
    assert [text for _, text in regions][1:] == ["2. Which day suits you best?"]


def test_a_field_replaces_the_brackets_printed_under_it():
    def page(canvas):
        canvas.setFont("Helvetica", 12)
        canvas.drawString(70, 602, "[   ] Herons")
        canvas.acroForm.checkbox(name="herons", x=73, y=600, size=11, checked=True, fillColor=None)

    assert summary(regions_of(pdfs.drawn(page))) == [(ON, "☒ Herons")]


def test_the_edges_of_fields_rule_no_columns():
    def table(canvas):
        canvas.grid([66, 200, 280, 360], [640 - 20 * row for row in range(5)])
        for x, name in ((70, "Bird"), (204, "Seen"), (284, "Heard")):
            canvas.drawString(x, 626, name)
        for at, bird in enumerate(["Herons", "Wrens", "Swifts"]):
            canvas.drawString(70, 606 - 20 * at, bird)
            for x in (235, 315):
                canvas.acroForm.checkbox(name=f"{bird}{x}", x=x, y=604 - 20 * at, size=11)

    (region,) = regions_of(pdfs.drawn(table), [("table", (66, 60, 360, 140))], certainty=1)
    assert [cell.text for cell in region.cells[:6]] == ["Bird", "Seen", "Heard", "Herons", "☐", "☐"]


@pytest.mark.parametrize("box", ["", square(70, 101)], ids=["no box", "an icon"])
def test_a_checkbox_is_not_invented(box):
    assert found(box + put(85, 100, "Seite 2"), [(OFF, (68, 90, 120, 103))])[-1][1] == "Seite 2"
    assert OFF not in dict(found(box + put(85, 100, "Seite 2"), [(OFF, (68, 90, 120, 103))]))


def questions(boxes):
    """A table of two questions, whose boxes are drawn by `boxes(x, y, is_ticked)`."""
    content = put(70, 100, "Question") + put(250, 100, "Yes") + put(320, 100, "No")
    for y, question, answer in ((120, "Is the path dry?", 250), (140, "Is the gate shut?", 320)):
        content += put(70, y, question) + "".join(boxes(x, y, x == answer) for x in (250, 320))
    return content


@pytest.mark.parametrize(
    "boxes",
    [
        lambda x, y, on: (crossed if on else square)(x, y + 1),
        lambda x, y, on: put(x, y, "Q") + on * (rule(x, y - 5, x + 4, y - 2) + rule(x + 4, y - 2, x + 12, y - 12)),
    ],
    ids=["drawn", "ticked by a pen"],
)  # fmt: skip
def test_boxes_in_a_tables_cells_give_their_states_as_cells_and_fields(boxes):
    data = written(questions(boxes), meanings=MEANINGS)
    (region,) = regions_of(data, [("table", (66, 88, 340, 146))], certainty=1)
    assert region.rows()[1:] == [["Is the path dry?", "☒", "☐"], ["Is the gate shut?", "☐", "☒"]]
    assert [(field.label, field.value) for field in region.fields[:2]] == [
        ("Is the path dry? Yes", "☒"),
        ("Is the path dry? No", "☐"),
    ]


def test_the_empty_cells_of_a_grid_are_no_boxes():
    content = "".join(square(70 + 16 * x, 100 + 16 * y, 16) for x in range(4) for y in range(4))
    content += "".join(put(74, 96 + 16 * y, "7") for y in range(4))
    (region,) = regions_of(written(content), [("table", (68, 82, 136, 150))], certainty=1)
    assert "☐" not in region.text


@pytest.mark.parametrize("stroke", [2, 6])
def test_boxes_on_a_scan_are_read_from_its_pixels(stroke):
    scan = Image.new("L", (1000, 1400), 235)
    pen, hidden = ImageDraw.Draw(scan), ""
    for y, bird in ((100, "Herons"), (120, "Wrens"), (140, "Swifts")):
        pen.rectangle((140, 2 * y - 18, 160, 2 * y + 2), outline=30, width=2)
        pen.text((170, 2 * y), bird, fill=30, font_size=20, anchor="ls")
        hidden += put(85, y, bird, before="3 Tr")
    pen.line([(134, 226), (148, 236), (170, 212)], fill=30, width=stroke)

    def add_scan(pdf, page):
        page.Resources.XObject.Noise.write(scan.tobytes())
        page.Resources.XObject.Noise.Width, page.Resources.XObject.Noise.Height = scan.size

    data = written(f"q 500 0 0 {HEIGHT} 0 0 cm /Noise Do Q\n" + hidden, add_scan)
    regions = [region for region in regions_of(data) if region.text]
    assert summary(regions) == [(OFF, "☐ Herons"), (ON, "☒ Wrens"), (OFF, "☐ Swifts")]
    assert [(f.label, f.value) for f in regions[1].fields] == [("Wrens", "☒")]
