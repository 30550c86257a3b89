"""Tick boxes as fields: what a box stands for is the label, and `☐` or `☒` the value."""

from collections import Counter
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
    boxes_in_row = Counter(box.row for box in boxes)
    worded = [cell for cell in cells if _has_words(cell)] if boxes else []
    for box in boxes:
        row = [cell for cell in worded if cell.row <= box.row < cell.row + cell.row_span]
        before = [cell for cell in row if cell.column < box.column]
        question = max(before, key=lambda cell: len(cell.text), default=None)
        above = [cell for cell in worded if cell.column == box.column and cell.row < box.row]
        headers = [cell for cell in above if not boxes_in_row[cell.row]]
        answer = max(headers, key=lambda cell: cell.row, default=None)
        if question and (answer or boxes_in_row[box.row] == len(row) == 1):
            label = f"{question.text} {answer.text if answer else ''}"
            yield Field(" ".join(label.split()), box.text, question.box, box.box)
