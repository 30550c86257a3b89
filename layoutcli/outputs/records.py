"""Results as `json` and `jsonl`."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from layoutcli.results.codec import Record, to_record
from layoutcli.results.types import SCHEMA, Document, Page

HEADER_KEYS = ("source", "source_sha256", "page_count", "settings")  # on every line of jsonl
# Valid inside a JSON string, but many readers of lines, and terminals, act on them.
_ACTIVE = (*range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {code: f"\\u{code:04x}" for code in _ACTIVE}


def page_record(page: Page) -> Record:
    return {"page": page.page, "error": to_record(page.error)} if page.error else to_record(page)


def header_record(document: Document) -> Record:
    """The keys that come before a document's pages."""
    record: Record = {"schema": SCHEMA, "source": document.source}
    if document.error or document.settings is None:
        return record | {"error": document.error and to_record(document.error)}
    record |= {key: getattr(document, key) for key in HEADER_KEYS}
    return record | {"settings": document.settings.as_dict()}


def _closing_record(document: Document) -> Record:
    """The keys that come after its pages, since they need all of them."""
    record = to_record(replace(document, settings=None, pages=()))
    return {key: value for key, value in record.items() if key not in HEADER_KEYS}


def document_record(document: Document) -> Record:
    if document.error:
        return header_record(document)
    pages = [page_record(page) for page in document.pages]
    return header_record(document) | {"pages": pages} | _closing_record(document)


def dumps(value: Any, indent: bool = False) -> str:
    separators = None if indent else (",", ":")
    text = json.dumps(
        value, ensure_ascii=False, indent=2 if indent else None, separators=separators
    )
    return text if text.isascii() and "\x7f" not in text else text.translate(_ESCAPES)


def page_line(document: Document, page: Page | None) -> str:
    return dumps(header_record(document) | (page_record(page) if page else {})) + "\n"


def document_lines(
    document: Document, per_page: bool = False, indent: bool = False
) -> Iterator[str]:
    if per_page:
        yield from (page_line(document, page) for page in document.pages or [None])
    elif indent or document.error:
        yield dumps(document_record(document), indent) + "\n"
    else:  # in pieces, so that a long document is never in memory twice
        yield dumps(header_record(document))[:-1] + ',"pages":['
        for index, page in enumerate(document.pages):
            yield ("," if index else "") + dumps(page_record(page))
        closing = _closing_record(document)
        yield f"],{dumps(closing)[1:]}\n" if closing else "]}\n"
