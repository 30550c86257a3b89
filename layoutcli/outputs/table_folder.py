"""A folder with a file for each table, and an index of them."""

import html
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from layoutcli.content.tables.continuation import joined
from layoutcli.errors import UsageError, first_line
from layoutcli.files import as_text, decode, write_atomically
from layoutcli.geometry import Box
from layoutcli.inputs.finding import Input
from layoutcli.outputs.markdown_text import paragraph
from layoutcli.outputs.naming import Names
from layoutcli.outputs.tables import table_csv, table_html, table_markdown
from layoutcli.results.cells import column_count, header_count, row_count
from layoutcli.results.structure import Citation
from layoutcli.results.types import Cell, Document
from layoutcli.structure.document import regions_by_reference, structure_of

INDEX_NAME = "index.json"


@dataclass(frozen=True)
class Entry:
    """The fields are the keys of the index. `page` and `box` are those of the first part."""

    file: str
    source: str
    page: int
    box: Box
    caption: str | None
    rows: int
    columns: int
    header_rows: int
    parts: tuple[Citation, ...]  # the regions that hold the table, or some of its rows


def _html_page(cells: Sequence[Cell], caption: str) -> str:
    title = html.escape(caption or "Table")
    head = f'<!DOCTYPE html>\n<meta charset="utf-8">\n<title>{title}</title>'
    return f"{head}\n{table_html(cells, caption)}\n"


def _markdown_page(cells: Sequence[Cell], caption: str) -> str:
    above = f"{paragraph(caption)}\n\n" if caption else ""
    return f"{above}{table_markdown(cells)}\n"


# By format: the files' extension, and what makes one from the cells and the caption.
WRITERS: dict[str, tuple[str, Callable[[Sequence[Cell], str], str]]] = {
    "csv": ("csv", lambda cells, _: table_csv(cells)),
    "html": ("html", _html_page),
    "markdown": ("md", _markdown_page),
}


def _tables(document: Document) -> Iterator[tuple[tuple[Cell, ...], str, tuple[Citation, ...]]]:
    """Each table that has cells, whole, with its caption and its parts."""
    blocks, regions = structure_of(document), regions_by_reference(document)
    for block in blocks:
        found = [(ref.page, regions[ref]) for ref in block.regions]
        if pieces := [region.cells for _, region in found if region.cells]:
            parts = tuple(Citation(page, r.id, r.box) for page, r in found if r.cells)
            yield joined(pieces), "" if block.caption is None else blocks[block.caption].text, parts


class TableFolder:
    def __init__(self, path: Path, form: str) -> None:
        self._path, self._names = path, Names()
        self._extension, self._write = WRITERS[form]
        self._entries = {entry.file: entry for entry in self._earlier_entries()}

    def _earlier_entries(self) -> list[Entry]:
        """Those of the files that earlier runs left here."""
        index = self._path / INDEX_NAME
        if not index.is_file():
            return []
        try:
            entries = msgspec.json.decode(decode(index.read_bytes()), type=list[Entry])
        except (OSError, ValueError, msgspec.DecodeError) as error:
            raise UsageError(
                f"{as_text(index)}: not an index of tables ({first_line(error)}): "
                "choose another --out-dir"
            ) from error
        return [entry for entry in entries if (self._path / entry.file).is_file()]

    def save(self, item: Input, document: Document) -> Iterator[Path]:
        """Writes the document's tables, as INPUT-p0001-t1.csv and the like."""
        stem = as_text(self._names.claim(item).as_posix())
        on_page: Counter[int] = Counter()
        for cells, caption, parts in _tables(document):
            first = parts[0]
            on_page[first.page] += 1
            name = f"{stem}-p{first.page:04d}-t{on_page[first.page]}.{self._extension}"
            write_atomically(self._path / name, self._write(cells, caption).encode())
            self._entries[name] = Entry(
                file=name,
                source=document.source,
                page=first.page,
                box=first.box,
                caption=caption or None,
                rows=row_count(cells),
                columns=column_count(cells),
                header_rows=header_count(cells),
                parts=parts,
            )
            yield self._path / name

    def save_index(self) -> None:
        lines = b",\n".join(map(msgspec.json.encode, self._entries.values()))
        write_atomically(self._path / INDEX_NAME, b"[\n" + lines + b"\n]\n")
