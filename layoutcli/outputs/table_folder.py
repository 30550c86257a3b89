"""A folder with a file for each table, or a workbook for each input, and an index of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path, PurePath

from layoutcli.files import as_text
from layoutcli.geometry import iou
from layoutcli.inputs.finding import Input
from layoutcli.outputs.document_tables import DocumentTable, tables_of, with_plain_numbers
from layoutcli.outputs.index import Index
from layoutcli.outputs.ledger import Ledger, Owner, Receipt, owner_of, recipe_of
from layoutcli.outputs.tables import html_page, markdown_page, table_csv
from layoutcli.results.cells import column_count, header_count, row_count
from layoutcli.results.codec import Record, converted, to_record
from layoutcli.results.structure import Citation
from layoutcli.results.types import Document, Settings

COMMAND = "tables"
INDEX_NAME = "index.json"
ENDINGS = {"csv": ".csv", "html": ".html", "markdown": ".md", "xlsx": ".xlsx"}
SAME_PLACE = 0.5  # IoU of two runs' boxes for one table


def _file_bytes(tables: Sequence[DocumentTable], form: str) -> bytes:
    """The content of a file in this format. Only a workbook holds more than one table."""
    if form == "xlsx":
        from layoutcli.outputs.workbook import workbook

        return workbook(tables)
    (table,) = tables
    if form == "csv":
        return table_csv(table.cells).encode()
    return (html_page(table) if form == "html" else markdown_page(table)).encode()


def _entry(file: str, owner: Owner, table: DocumentTable) -> Record:
    """Its line in the index. `page` and `box` are those of the first part."""
    return {
        "file": file,
        **({"sheet": table.name} if file.endswith(".xlsx") else {}),
        "source": owner.source,
        "source_sha256": owner.sha256,
        "page": table.parts[0].page,
        "box": table.parts[0].box,
        "caption": table.caption,
        "title": table.title,
        "units": table.units,
        "rows": row_count(table.cells),
        "columns": column_count(table.cells),
        "header_rows": header_count(table.cells),
        "parts": [to_record(part) for part in table.parts],
        "warnings": [to_record(warning) for warning in table.warnings],
    }


def _covers(parts: Sequence[Citation], tables: Iterable[DocumentTable]) -> bool:
    return all(
        any(old.page == new.page and iou(old.box, new.box) > SAME_PLACE for old in parts)
        for table in tables
        for new in table.parts
    )


class TableFolder:
    """Call `index.save` at the end, however the run ends."""

    def __init__(
        self, path: Path, form: str, numbers: str, overwrite: bool, notify: Callable[[str], None]
    ) -> None:
        self._form, self._numbers, self._notify = form, numbers, notify
        self._ledger = Ledger(path, overwrite, notify)
        self.index = Index(self._ledger, COMMAND, INDEX_NAME)
        self._names: dict[Input, PurePath] = {}

    def _recipe(self, settings: Settings) -> str:
        return recipe_of(settings, self._form, self._numbers)

    def receipt(self, item: Input, settings: Settings) -> Receipt | None:
        """The input's receipt, if it is done already. Call it for each input before `save`."""
        name = self._names[item] = self._ledger.name_for(item)
        receipt = self._ledger.receipt(COMMAND, name, item, self._recipe(settings))
        if receipt is None or any(file not in self.index.entries for file in receipt.files):
            return None
        self._ledger.follow(item, name)
        return receipt

    def _parts_in(self, file: str) -> list[Citation]:
        entries = self.index.entries.get(file, ())
        return [converted(part, Citation) for entry in entries for part in entry.get("parts", ())]

    def _still_good(self, owner: Owner, document: Document) -> dict[str, list[Citation]]:
        """Earlier files of this very input that this run cannot replace, with their tables' places.

        They are in another format, or reach pages that were not done this time.
        """
        done = {page.page for page in document.pages if page.error is None}
        others = set(range(1, document.page_count + 1)) - done
        good: dict[str, list[Citation]] = {}
        for file, made_by in self._ledger.files_of(owner).items():
            if made_by.sha256 in (None, owner.sha256) and file in self.index.entries:
                parts = self._parts_in(file)
                pages = {part.page for part in parts}
                if not file.endswith(ENDINGS[self._form]):
                    good[file] = []
                elif pages <= others or (pages & others and not self._ledger.overwrite):
                    good[file] = parts
        return good

    def _file_names(self, owner: Owner, first: DocumentTable) -> Iterator[str]:
        """Names for a file that begins with this table, the best first."""
        stem, ending = as_text(owner.name), ENDINGS[self._form]
        if self._form == "xlsx":
            yield stem + ending
        for place in count(1):
            yield f"{stem}-p{first.parts[0].page:04d}-t{place}{ending}"

    def save(self, item: Input, document: Document) -> list[Path]:
        """Writes the tables, as INPUT-p0001-t1.csv and the like, and retires those they replace."""
        if document.settings is None or all(page.error for page in document.pages):
            return []  # a failure never replaces a success
        tables = tables_of(document)
        if self._numbers == "plain":
            tables = [with_plain_numbers(table) for table in tables]
        groups = [tables] if tables and self._form == "xlsx" else [[table] for table in tables]
        contents = [(group, _file_bytes(group, self._form)) for group in groups]
        with self._ledger.changing():
            owner = owner_of(COMMAND, self._ledger.secure(item, self._names[item]), document)
            good, files = self._still_good(owner, document), list[str]()
            for group, data in contents:
                if whole := next((f for f, parts in good.items() if _covers(parts, group)), None):
                    self._notify(f"{whole} also holds what is on other pages, and stays as it is")
                    files.append(whole)
                    continue
                names = self._file_names(owner, group[0])
                files.append(next(name for name in names if name not in good and name not in files))
                self._ledger.write(owner, files[-1], data)
                is_current = self._ledger.is_made_for(owner, files[-1])
                self.index.put(files[-1], [_entry(files[-1], owner, t) for t in group] * is_current)
            for file in self._ledger.retire(owner, keep={*good, *files}):
                self.index.put(file, [])
            receipt = Receipt(self._recipe(document.settings), tuple(files), document.warnings)
            self._ledger.finish(owner, receipt if document.ok else None)
        self.index.save_now_and_then()
        return [self._ledger.folder / file for file in files if file in self.index.entries]
