"""From a table's words and rules to its cells."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from layoutcli.content.tables.bands import bands_of
from layoutcli.content.tables.header import header_lines, header_rows
from layoutcli.content.tables.numbers import with_numbers
from layoutcli.content.tables.phrases import Phrase
from layoutcli.content.tables.rows import Body
from layoutcli.content.tables.sheet import sheet_of
from layoutcli.content.tables.slots import Slots
from layoutcli.content.tables.spans import merge_spans
from layoutcli.geometry import Box
from layoutcli.results.types import Cell
from layoutcli.text.lines import lines_of, reads_from_the_right
from layoutcli.text.scripts import CJK
from layoutcli.text.words import Word

_UNSPACED_BREAK = re.compile(rf"(?<=\w-)\n|(?<={CJK.pattern})(?<![가-힣])\n(?={CJK.pattern})")


def _text(phrases: Sequence[Phrase]) -> str:
    """On one line."""
    if not phrases:
        return ""
    if len(phrases) == len(phrases[0].tokens) == 1:
        return phrases[0].text
    words = [
        token.word if token.text == token.word.text else replace(token.word, text=token.text)
        for phrase in phrases
        for token in phrase.tokens
    ]
    right_to_left = reads_from_the_right(words)
    text = "\n".join(line.text(right_to_left) for line in lines_of(words))
    return _UNSPACED_BREAK.sub("", text).replace("\n", " ")


def cells_of(words: Sequence[Word], rules: Sequence[Box], box: Box) -> tuple[Cell, ...]:
    """Cells that fill the box, by row and then by column, with each word in one of them."""
    sheet = sheet_of(words, rules, box)
    if sheet is None:
        return ()
    count = header_lines(sheet)
    body = Body(sheet, count)
    header = header_rows(sheet, count, body.row_gap)
    bands = bands_of(sheet, header + body.rows())
    depth = max((index + 1 for index, band in enumerate(bands) if band.row in header), default=0)
    slots = Slots(sheet, bands, depth)
    merge_spans(slots)
    spans = list(slots.within(slots.rows, slots.columns))
    starts = sorted({span.columns.start for span in spans})  # a column that begins no cell is none
    cells = tuple(
        Cell(
            row=span.rows.start,
            column=starts.index(span.columns.start),
            row_span=len(span.rows),
            column_span=sum(start in span.columns for start in starts),
            header=span.rows.start < depth,
            box=sheet.view.to_page(
                (
                    sheet.sides[span.columns.start],
                    bands[span.rows.start].top,
                    sheet.sides[span.columns.stop],
                    bands[span.rows[-1]].bottom,
                )
            ),
            text=_text(span.phrases),
        )
        for span in spans
    )
    return with_numbers(cells)
