"""The formats in which one document can be written. Each imports its writer when it is first used."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from layoutcli.errors import UsageError
from layoutcli.files import write_atomically
from layoutcli.options import check_choice
from layoutcli.outputs.records import document_lines, dumps
from layoutcli.results.types import Document


def _json(document: Document, indent: bool = False) -> str:
    return "".join(document_lines(document, indent=indent))


def _jsonl(document: Document) -> str:
    return "".join(document_lines(document, per_page=True))


def _markdown(document: Document, **options: Any) -> str:
    from layoutcli.outputs.markdown import markdown

    return markdown(document, **options)


def _chunks(document: Document, **options: Any) -> str:
    from layoutcli.outputs.chunks import chunk_lines

    return chunk_lines(document, **options)


def _fields(document: Document) -> str:
    from layoutcli.outputs.fields import field_lines

    return field_lines(document)


def _coco(document: Document, **options: Any) -> str:
    from layoutcli.outputs.coco import coco

    return dumps(coco([document], **options)) + "\n"


def _label_studio(document: Document, **options: Any) -> str:
    from layoutcli.outputs.label_studio import tasks

    return dumps(tasks([document], **options)) + "\n"


def _xlsx(document: Document) -> bytes:
    from layoutcli.outputs.document_tables import tables_of
    from layoutcli.outputs.workbook import workbook

    return workbook(tables_of(document))


# What is made of a document's words. An output folder keeps each beside the JSON, with this ending.
TEXT_ENDINGS = {"markdown": ".md", "chunks": ".chunks.jsonl", "fields": ".fields.jsonl"}
TEXT_WRITERS: dict[str, Callable[..., str]] = {
    "markdown": _markdown,
    "chunks": _chunks,
    "fields": _fields,
}
WRITERS: dict[str, Callable[..., str | bytes]] = {
    "json": _json,
    "jsonl": _jsonl,
    **TEXT_WRITERS,
    "coco": _coco,
    "label-studio": _label_studio,
    "xlsx": _xlsx,
}


def write_document(
    document: Document, path: str | os.PathLike[str], format: str = "json", **options: Any
) -> None:
    """Writes the file, all or nothing. `options` go to the format's own function."""
    check_choice("format", format, list(WRITERS))
    has_text = document.settings is None or document.settings.options.text
    if not has_text and format in (*TEXT_WRITERS, "xlsx"):
        raise UsageError(f"{document.source}: {format} needs a result with text")
    made = WRITERS[format](document, **options)
    write_atomically(Path(path), made if isinstance(made, bytes) else made.encode())
