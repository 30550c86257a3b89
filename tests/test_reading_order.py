"""The order of regions on pages of several columns."""

import pytest

from layoutcli.regions.block import Block
from layoutcli.regions.order import reading_order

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
