"""The order of regions on pages of several columns."""

import random

import pytest

from layoutcli.regions.block import Block
from layoutcli.regions.order import reading_order
from tests.support.pages import HEIGHT, line, prose, put, regions_of, written

ORDERS = {
    "a figure across the last two columns": [
        ("title", (0, 0, 300, 20)),
        ("text", (0, 30, 180, 100)),
        ("text", (0, 110, 180, 200)),
        ("text", (0, 210, 180, 400)),
        ("text", (200, 30, 380, 100)),
        ("text", (400, 30, 580, 100)),
        ("picture", (200, 115, 580, 280)),
        ("text", (200, 300, 380, 400)),
        ("text", (400, 300, 580, 400)),
    ],
    "a table across the first two": [
        ("title", (0, 0, 580, 20)),
        ("text", (0, 30, 180, 100)),
        ("text", (200, 30, 380, 100)),
        ("table", (0, 110, 380, 200)),
        ("text", (0, 210, 180, 300)),
        ("text", (200, 210, 380, 300)),
        ("text", (400, 30, 580, 100)),
        ("text", (400, 110, 580, 300)),
    ],
    "a short heading under the columns": [
        ("text", (0, 0, 280, 200)),
        ("text", (300, 0, 580, 200)),
        ("section_header", (0, 215, 120, 230)),
        ("text", (0, 235, 580, 300)),
    ],
    "a heading inside a column": [
        ("title", (0, 0, 580, 20)),
        ("text", (0, 30, 280, 100)),
        ("section_header", (0, 110, 120, 125)),
        ("text", (0, 130, 280, 200)),
        ("text", (300, 30, 580, 100)),
        ("text", (300, 110, 580, 200)),
    ],
    "columns that flow around a picture": [
        ("text", (0, 0, 280, 90)),
        ("text", (0, 100, 280, 220)),
        ("picture", (200, 150, 380, 330)),
        ("text", (0, 230, 190, 300)),
        ("text", (0, 310, 280, 400)),
        ("text", (300, 0, 580, 95)),
        ("text", (300, 105, 580, 260)),
        ("text", (300, 270, 580, 400)),
    ],
    "a picture behind two columns": [
        ("picture", (0, 0, 600, 420)),
        ("text", (10, 10, 280, 200)),
        ("text", (10, 210, 280, 400)),
        ("text", (300, 10, 580, 200)),
        ("text", (300, 210, 580, 400)),
    ],
    "captions above their tables": [
        ("caption", (0, 0, 400, 20)),
        ("table", (0, 18, 400, 200)),
        ("caption", (0, 202, 400, 222)),
        ("table", (0, 226, 400, 400)),
    ],
}


@pytest.mark.parametrize("case", ORDERS)
def test_reading_order(case):
    blocks = [Block(label, 1, box) for label, box in ORDERS[case]]
    assert reading_order(blocks[::-1], 800) == blocks


@pytest.mark.parametrize("from_right", [False, True])
@pytest.mark.parametrize("seed", range(15))
def test_columns_are_finished_between_full_width_blocks(seed, from_right):
    dice, y = random.Random(seed), 40
    blocks = [Block("page_header", 1, (400, 10, 500, 20))]
    for _ in range(dice.randint(1, 3)):
        blocks.append(Block("section_header", 1, (0, y, 600, y + 15)))
        count = dice.randint(2, 3)
        for column in range(count)[:: -1 if from_right else 1]:
            top, left = y + 25, column * 600 / count
            for _ in range(dice.randint(1, 3)):
                height = dice.choice([30, 60])  # so that gaps often line up across the columns
                blocks.append(Block("text", 1, (left, top, left + 600 / count - 20, top + height)))
                top += height + 10
        y += 250
    blocks += [Block("footnote", 1, (0, 800, 200, 810)), Block("page_footer", 1, (0, 820, 20, 830))]
    assert reading_order(dice.sample(blocks, len(blocks)), 840, from_right=from_right) == blocks


def test_captions_stay_with_their_figures():
    places = [("picture", (0, 0, 200, 100)), ("caption", (0, 105, 200, 115)), ("picture", (220, 0, 420, 100)),
              ("caption", (220, 105, 420, 115)), ("text", (0, 130, 420, 200))]  # fmt: skip
    blocks = [Block(label, 1, box) for label, box in places]
    assert reading_order(blocks[::-1], 800) == blocks


def test_the_name_on_a_cv_precedes_its_sidebar():
    name, found = line("title", 190, 60, "Jane Rush", 26, "B")
    page = name + put(30, 60, "Contact", 12, "B") + prose(30, 80, 120) + prose(190, 100, 280)
    regions = regions_of(written(page), [found], certainty=1)
    assert [region.text.split()[0] for region in regions] == ["Jane", "Contact", "The", "The"]
    assert regions[2].box[0] < regions[3].box[0]


@pytest.mark.parametrize("ends", [("2027 - 2031", "2023 - 2027"), ("$4.50", "$6.00")])
def test_dates_and_prices_that_are_set_flush_right_follow_their_lines(ends):
    texts = [
        (70, 100, "Keeper of the weir"),
        (380, 100, ends[0]),
        (70, 130, "Counted herons"),
    ]
    texts += [(70, 160, "Pilot of the ferry"), (380, 160, ends[1]), (70, 190, "Lost nobody")]
    contents, found = zip(*(line("text", *text) for text in texts), strict=True)
    regions = regions_of(written("".join(contents)), found, is_final=True)
    assert [region.text for region in regions] == [text for *_, text in texts]


@pytest.mark.parametrize("wrappers", [[], [("key_value_region", (68, 90, 160, 135))]])
def test_answers_far_from_a_question_without_a_mark_follow_it(wrappers):
    page, found = "", list(wrappers)
    for y, question in ((100, "Police were told"), (130, "Anyone was hurt")):
        content, detection = line("text", 70, y, question)
        page, found = page + content, [*found, detection]
        for x, answer in ((270, "Yes"), (330, "No")):
            page += f"{x} {HEIGHT - y - 1} 10 10 re S\n" + put(x + 15, y, answer)
    regions = regions_of(written(page), found, is_final=True)
    assert [region.text.split()[-1] for region in regions if region.text] == [
        "told", "Yes", "No", "hurt", "Yes", "No",
    ]  # fmt: skip
