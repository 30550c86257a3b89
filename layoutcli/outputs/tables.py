"""A table's cells as CSV, HTML or Markdown, in which a cell's text stays text."""

import csv
import html
import io
import re
from collections.abc import Sequence
from dataclasses import replace

from layoutcli.outputs.document_tables import DocumentTable
from layoutcli.outputs.markdown_text import inline, inline_html, paragraph
from layoutcli.results.cells import row_count, rows_of
from layoutcli.results.spans import Span
from layoutcli.results.types import Cell
from layoutcli.text.styled import printable

# Where a spreadsheet may begin a cell: one that splits at semicolons or tabs heeds no quotes there.
_CELL_START = re.compile(r"(?<=[;\t\r\n])")
# What it would evaluate. Some take the full-width signs for the plain ones.
_FORMULA = re.compile(r"[\s\"]*[=+\-@＝＋－＠]")
_NUMBER = r"[\d.,][\d., ]*(?:[eE][+-]?\d+)?"
# A signed number calls nothing, even with a unit, stars or an error after it.
_HARMLESS = re.compile(
    rf"\s*(?:[+-] ?[$€£¥]? ?{_NUMBER}(?:[%‰°$€£¥]|[^\W\d_]|(?<=[^\W\d])[/ ])*[*†‡]*"
    rf"(?: ?± ?{_NUMBER}| \(-?{_NUMBER}%?\))?|-+|\+);?"
)


def _field(text: str) -> str:
    """With an apostrophe before whatever a spreadsheet would take for a formula."""
    return "".join(
        "'" + part if _FORMULA.match(part) and not _HARMLESS.fullmatch(part) else part
        for part in _CELL_START.split(printable(text))
    )


def table_csv(cells: Sequence[Cell]) -> str:
    """With a byte-order mark, without which Excel does not take the file for UTF-8."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_field(text) for text in row] for row in rows_of(cells))
    return "\ufeff" + buffer.getvalue()


def _html_text(text: str) -> str:
    return html.escape(" ".join(printable(text).split()), quote=False)


def _written_spans(cell: Cell) -> Sequence[Span]:
    """Without bold or italic that covers the whole cell, so that its value can be read as it is."""
    marked = (cell.text[span.start : span.end] for span in cell.spans if span.bold or span.italic)
    if "".join("".join(marked).split()) != "".join(cell.text.split()):
        return cell.spans
    spans = (replace(span, bold=False, italic=False) for span in cell.spans)
    return [span for span in spans if span != Span(span.start, span.end)]


def _html_cell(cell: Cell) -> str:
    tag = "th" if cell.header else "td"
    spans = (("rowspan", cell.row_span), ("colspan", cell.column_span))
    attributes = "".join(f' {name}="{span}"' for name, span in spans if span > 1)
    return f"<{tag}{attributes}>{inline_html(cell.text, _written_spans(cell))}</{tag}>"


def table_html(cells: Sequence[Cell], caption: str = "") -> str:
    """A `<table>` element. It has no blank line, which would end it in Markdown."""
    rows: list[list[str]] = [[] for _ in range(row_count(cells))]
    for cell in sorted(cells, key=lambda cell: cell.column):
        rows[cell.row].append(_html_cell(cell))
    lines = [f"<caption>{_html_text(caption)}</caption>"] if caption else []
    lines += [f"<tr>{''.join(row)}</tr>" for row in rows]
    return "\n".join(["<table>", *lines, "</table>"])


def has_spans(cells: Sequence[Cell]) -> bool:
    return any(cell.row_span > 1 or cell.column_span > 1 for cell in cells)


def table_markdown(cells: Sequence[Cell]) -> str:
    """A pipe table, headed by the first row; HTML where cells span, which it cannot say."""
    if not cells:
        return ""
    if has_spans(cells):
        return table_html(cells)
    written = (replace(c, text=inline(c.text, _written_spans(c), also="|")) for c in cells)
    head, *body = rows_of(list(written))
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))


def html_page(table: DocumentTable) -> str:
    title = _html_text(table.title or "Table")
    head = f'<!DOCTYPE html>\n<meta charset="utf-8">\n<title>{title}</title>'
    return f"{head}\n{table_html(table.cells, table.caption or '')}\n"


def markdown_page(table: DocumentTable) -> str:
    above = f"{paragraph(table.caption)}\n\n" if table.caption else ""
    return f"{above}{table_markdown(table.cells)}\n"
