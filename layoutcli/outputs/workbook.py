"""A document's tables as an Excel workbook."""

import io
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from typing import Any

import xlsxwriter

from layoutcli.content.tables.numbers import exact_number, printed_number
from layoutcli.outputs.document_tables import DocumentTable
from layoutcli.results.cells import header_count
from layoutcli.results.types import Cell
from layoutcli.text.styled import printable

FIRST_ROW = 2  # of the table, under its title and its units
NARROWEST, WIDEST = 8, 60  # a column, in characters
CREATED = datetime(2000, 1, 1)  # a fixed date, so that the same tables give the same bytes

Worksheet = Any  # XlsxWriter has no type annotations
Formats = Callable[..., Any]


def _number_format(cell: Cell) -> str:
    """Shows the number with its printed places, brackets and unit. 3.2% is 3.2, as in `number`."""
    number, value = printed_number(cell.text), exact_number(cell)
    if number is None or value is None or "e" in cell.text:
        return "General"
    places = len(f"{value:f}".partition(".")[2])
    digits = ("#,##0" if number.is_grouped and abs(value) >= 1000 else "0") + (
        "." + "0" * places if places else ""
    )
    unit = f'"{number.unit}"' if number.unit else ""
    shown = unit + digits if number.unit_leads else digits + unit
    return f"{shown};({shown})" if number.is_bracketed else shown


def _write_table(sheet: Worksheet, table: DocumentTable, formats: Formats) -> None:
    sheet.write_string(0, 0, printable(table.title or ""), formats(bold=True))
    sheet.write_string(1, 0, printable(table.units or ""), formats(italic=True))
    widths: dict[int, int] = {}
    for cell in table.cells:
        row, column = FIRST_ROW + cell.row, cell.column
        if cell.number is None:  # "@" keeps a code text when somebody edits its cell
            style = formats(bold=cell.header, text_wrap=True, valign="top", num_format="@")
        else:
            style = formats(valign="top", num_format=_number_format(cell))
        if cell.row_span > 1 or cell.column_span > 1:
            last = row + cell.row_span - 1, column + cell.column_span - 1
            sheet.merge_range(row, column, *last, "", style)
        if cell.number is not None:
            sheet.write_number(row, column, cell.number, style)
        elif cell.text:
            sheet.write_string(row, column, printable(cell.text), style)
        if cell.column_span == 1:
            widths[column] = max(widths.get(column, NARROWEST), len(cell.text) + 2)
    for column, width in widths.items():
        sheet.set_column(column, column, min(width, WIDEST))
    if depth := header_count(table.cells):
        sheet.freeze_panes(FIRST_ROW + depth, 0)


def workbook(tables: Sequence[DocumentTable]) -> bytes:
    """An .xlsx file with a sheet for each table, named by `DocumentTable.name`."""
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"created": CREATED})
        formats = cache(lambda **properties: book.add_format(properties))
        for table in tables:
            _write_table(book.add_worksheet(table.name), table, formats)
    return buffer.getvalue()
