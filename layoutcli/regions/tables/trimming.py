"""The lines in a table's box that are not its rows: a caption, notes, or text between two tables."""

from collections.abc import Iterator
from itertools import groupby
from math import inf

from layoutcli.content.tables.header import header_lines
from layoutcli.content.tables.phrases import TextLine
from layoutcli.content.tables.sheet import Sheet
from layoutcli.text.lexicon import CAPTION, NOTE_MARK, SOURCE_NOTE

TITLE_SIZE, NOTE_SIZE = 1.4, 0.95  # times the table's type
HEADING_SIZE = 1.15
WALLED_TITLE_SIZE = 2.0  # inside the grid, less is a row that heads the others
PROSE_WORDS = 8
PROSE_WIDTH = 0.7  # share of the table's
MARK_LETTERS = 3
PARAGRAPH_GAP = 0.9  # ems

LabelledLines = tuple[str, list[TextLine]]  # with a region's label


def _stands_alone(line: TextLine, sheet: Sheet) -> bool:
    """One phrase, or one after a note's mark or a caption's number."""
    if len(line.phrases) != 2:
        return len(line.phrases) == 1
    first, second = line.phrases
    if len(first.text) <= MARK_LETTERS:
        return second.first < second.last or (sheet.column_count > 3 and not second.is_value)
    return bool(CAPTION.fullmatch(first.text) or SOURCE_NOTE.fullmatch(first.text))


def _is_prose(line: TextLine, sheet: Sheet) -> bool:
    left, _, right, _ = sheet.text_box
    phrase = line.phrases[-1]
    return (
        phrase.first < phrase.last
        and len(phrase.tokens) >= PROSE_WORDS
        and phrase.right - phrase.left > PROSE_WIDTH * (right - left)
    )


def _is_walled(line: TextLine, sheet: Sheet) -> bool:
    return sheet.ruling.plumb.part(-inf, inf, line.middle)


def _is_apart(index: int, sheet: Sheet) -> bool:
    return sheet.lines[index].top - sheet.lines[index - 1].bottom > PARAGRAPH_GAP * sheet.em


def _is_title_sized(line: TextLine, sheet: Sheet) -> bool:
    return line.size > (WALLED_TITLE_SIZE if _is_walled(line, sheet) else TITLE_SIZE) * sheet.em


def _title(sheet: Sheet, run: range) -> Iterator[tuple[int, str]]:
    """Labels for lone lines at the top."""
    label = None
    for index in run:
        line = sheet.lines[index]
        if CAPTION.match(line.text):
            label = "caption"
        elif _is_title_sized(line, sheet) and sheet.column_count > 2:
            label = label or "caption"
        elif _is_prose(line, sheet) and not _is_walled(line, sheet):
            label = label or "text"
        elif label is None or sheet.rules_above[index] or _is_apart(index, sheet):
            return
        yield index, label


def _begins_notes(sheet: Sheet, index: int) -> bool:
    """For one of the lone lines at the foot."""
    line, rest = sheet.lines[index], sheet.lines[index:]
    if line.phrases[0].first > 0:
        return False
    if SOURCE_NOTE.match(line.text):
        return True
    is_after_the_rules = bool(sheet.rules_above[index]) and not any(sheet.rules_above[index + 1 :])
    if is_after_the_rules and any(SOURCE_NOTE.match(later.text) for later in rest):
        return True
    if _is_walled(line, sheet) or sheet.ruling.level.between(line.middle, inf):
        return False
    looks_like_one = (
        line.phrases[-1].last > 0 or line.size < NOTE_SIZE * sheet.em or NOTE_MARK.match(line.text)
    )
    return _is_prose(line, sheet) or (is_after_the_rules and bool(looks_like_one))


def _begins_text_between(sheet: Sheet, index: int, stop: int) -> bool:
    """For one of the lone lines that have rows above and below, which end at `stop`."""
    line, rest = sheet.lines[index], sheet.lines[index:stop]
    if _is_walled(line, sheet):
        return False
    if any(CAPTION.match(later.text) for later in rest):
        return bool(sheet.rules_above[index] or SOURCE_NOTE.match(line.text))
    is_sentence = _is_prose(line, sheet) and rest[-1].text.endswith((".", ":"))
    return is_sentence and _is_apart(index, sheet) and _is_apart(stop, sheet)


def _label_under_table(line: TextLine, sheet: Sheet) -> str:
    if SOURCE_NOTE.match(line.text):
        return "footnote"
    if not NOTE_MARK.match(line.text):
        return "text"
    is_heading = line.size > HEADING_SIZE * sheet.em and not _is_prose(line, sheet)
    return "section_header" if is_heading else "footnote"


def _text_after_rows(sheet: Sheet, run: range) -> Iterator[tuple[int, str]]:
    label, is_last = None, run.stop == len(sheet.lines)
    for index in run:
        line = sheet.lines[index]
        if CAPTION.match(line.text) and (is_last or not _is_walled(line, sheet)):
            label = "caption"
        elif label is None and is_last and _begins_notes(sheet, index):
            label = _label_under_table(line, sheet)
        elif label is None and not is_last and _begins_text_between(sheet, index, run.stop):
            label = "text"
        elif label == "caption" and not is_last and sheet.rules_above[index]:
            return  # the next table's header
        elif label == "section_header" and line.size != sheet.lines[index - 1].size:
            label = "text"
        if label:
            yield index, label


def _second_header(sheet: Sheet) -> int | None:
    """Where, after a gap, the header's first line comes again: another table begins."""
    texts = [line.text for line in sheet.lines]
    if len(set(texts)) == len(texts) or not (count := header_lines(sheet)):
        return None
    heads = set(texts[:count])
    for index in range(count + 1, len(texts) - count):
        again = sum(text in heads for text in texts[index : index + count])
        if (
            2 * again >= count
            and _is_apart(index, sheet)
            and not _is_walled(sheet.lines[index], sheet)
        ):
            return index
    return None


def parts_of(sheet: Sheet) -> list[LabelledLines]:
    """The lines in runs, of which those that are rows are a "table"."""
    lines = sheet.lines
    labels = ["table"] * len(lines)
    for is_alone, group in groupby(
        range(len(lines)), lambda index: _stands_alone(lines[index], sheet)
    ):
        indices = list(group)
        run = range(indices[0], indices[-1] + 1)
        if is_alone and len(run) < len(lines):
            for index, label in _text_after_rows(sheet, run) if run.start else _title(sheet, run):
                labels[index] = label
    if set(labels) == {"table"} and (second := _second_header(sheet)):
        return [("table", lines[:second]), ("table", lines[second:])]
    runs = groupby(zip(labels, lines, strict=True), lambda pair: pair[0])
    return [(label, [line for _, line in run]) for label, run in runs]
