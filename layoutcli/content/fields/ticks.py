"""Tick boxes as fields: what a box stands for is the label, and `☐` or `☒` the value."""

from collections.abc import Iterator, Sequence

from layoutcli.geometry import union
from layoutcli.results.structure import CHECKED, UNCHECKED
from layoutcli.results.types import Cell, Field
from layoutcli.text.lines import Line

STATES = (CHECKED, UNCHECKED)


def checkbox_fields(lines: Sequence[Line]) -> Iterator[Field]:
    """The field that a checkbox region is."""
    boxes = [word for line in lines for word in line.words if word.text in STATES]
    words = [word for line in lines for word in line.words if word.text not in STATES]
    if len(boxes) == 1 and words:
        label = " ".join(word.text for word in words).rstrip(":_ ")
        yield Field(label, boxes[0].text, union(word.box for word in words), boxes[0].box)


def _has_words(cell: Cell) -> bool:
    return any(map(str.isalpha, cell.text)) and not any(state in cell.text for state in STATES)


def cell_fields(cells: Sequence[Cell]) -> Iterator[Field]:
    """For each cell that is a tick box: its row's question, and the answer that heads its column."""
    boxes = [cell for cell in cells if cell.text in STATES]
    ticked_rows = {box.row for box in boxes}
    worded = [cell for cell in cells if _has_words(cell)] if boxes else []
    for box in boxes:
        row = [cell for cell in worded if cell.row <= box.row < cell.row + cell.row_span]
        before = [cell for cell in row if cell.column < box.column]
        if not before:
            continue
        # A row may have several questions, each followed by its boxes.
        level = [other.column for other in boxes if other.row == box.row]
        start = max((column for column in level if column < before[-1].column), default=-1)
        end = min((cell.column for cell in row if cell.column > box.column), default=max(level) + 1)
        question = max((c for c in before if c.column > start), key=lambda cell: len(cell.text))
        above = [cell for cell in worded if cell.column == box.column and cell.row < box.row]
        headers = [cell for cell in above if cell.row not in ticked_rows]
        answer = max(headers, key=lambda cell: cell.row, default=None)
        is_only_answer = sum(start < column < end for column in level) == 1
        has_words_first = row[0].column < min(level) and row[-1].column < max(level)
        if answer or (is_only_answer and has_words_first):
            label = f"{question.text} {answer.text if answer else ''}"
            yield Field(" ".join(label.split()), box.text, question.box, box.box)
