"""From a table's words and rules to its cells."""

from collections.abc import Callable, Sequence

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
from layoutcli.text.lines import Line, lines_of, reads_from_the_right
from layoutcli.text.reflow import Spelling
from layoutcli.text.styled import Styled
from layoutcli.text.words import Word

Styler = Callable[[Sequence[Line], bool], Styled]


def plain_text(lines: Sequence[Line], right_to_left: bool) -> Styled:
    """A line of text for each line, with no spans."""
    return Styled("\n".join(line.text(right_to_left) for line in lines))


def _text(phrases: Sequence[Phrase], styled: Styler) -> Styled:
    words = [
        token.word if token.text == token.word.text else replace(token.word, text=token.text)
        for phrase in phrases
        for token in phrase.tokens
    ]
    return styled(lines_of(words), reads_from_the_right(words)) if words else Styled()


def cells_of(
    words: Sequence[Word], rules: Sequence[Box], box: Box, styled: Styler = plain_text
) -> tuple[Cell, ...]:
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
    texts = [_text(span.phrases, styled) for span in spans]
    spelling = Spelling(text.text for text in texts)
    texts = [spelling.reflowed(text) if "\n" in text.text else text for text in texts]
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
            text=text.text,
            spans=text.spans,
        )
        for span, text in zip(spans, texts, strict=True)
    )
    return with_numbers(cells)
