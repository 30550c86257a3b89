"""Reads saved `json` and `jsonl` results back into the library's types."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from layoutcli.errors import UsageError, first_line
from layoutcli.files import as_text, decode, read_limited
from layoutcli.inputs.limits import MAX_RESULT_BYTES
from layoutcli.options import Options
from layoutcli.outputs.records import HEADER_KEYS
from layoutcli.results.codec import DECODER, Record, from_record, require, to_record
from layoutcli.results.types import SCHEMA, Document, Page, Settings

_SPACE = re.compile(r"[\s\ufeff]*")


def _objects(record: Record, key: str) -> list[Record]:
    require(record, [key])
    value = record[key]
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise ValueError(f"{key} must be a list of objects")
    return value


def settings_from(record: Record) -> Settings:
    if not isinstance(record, dict):
        raise ValueError("settings must be an object")
    settings = from_record(record | {"options": {}}, Settings)
    return replace(settings, options=from_record(record, Options))


def _page(record: Record) -> Page:
    require(record, ["page"])
    if record.get("error"):
        return from_record(to_record(Page(0)) | record, Page)
    # Null and absent are the same: people drop the scores from a result that they commit.
    regions = [{"score": None} | region for region in _objects(record, "regions")]
    return from_record({"dpi": None} | record | {"regions": regions}, Page)


def _document(record: Any) -> Document:
    """What one record holds: a whole document, one page of it, or only its error."""
    if not isinstance(record, dict) or record.get("schema") != SCHEMA:
        raise ValueError(f'it lacks "schema": "{SCHEMA}"')
    if "settings" not in record and record.get("error"):
        return from_record(record, Document)
    require(record, HEADER_KEYS)
    pages = [record] if "page" in record else _objects(record, "pages")
    rest = from_record(record | {"settings": None, "pages": [], "error": None}, Document)
    return replace(rest, settings=settings_from(record["settings"]), pages=tuple(map(_page, pages)))


def json_values(text: str) -> Iterator[Any]:
    """One value after another, indented or not; a list of them, as `jq -s` writes, is opened."""
    at = 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        value, at = DECODER.raw_decode(text, space.end())
        yield from value if isinstance(value, list) else [value]


def parse_results(text: str) -> list[Document]:
    found: list[tuple[Document, list[Page]]] = []
    for record in json_values(text):
        document = _document(record)
        header, pages = replace(document, pages=()), list(document.pages)
        earlier = found[-1][1] if "page" in record and found and found[-1][0] == header else []
        if earlier and earlier[-1].page < pages[0].page:  # the next line of the same document
            earlier.extend(pages)
        else:
            found.append((header, pages))
    return [replace(header, pages=tuple(pages)) for header, pages in found]


def read_results(path: str | os.PathLike[str]) -> list[Document]:
    """Every document in the file. Raises UsageError when it is not a saved result."""
    try:
        if documents := parse_results(decode(read_limited(path, MAX_RESULT_BYTES))):
            return documents
        cause = "it is empty"
    except RecursionError:
        cause = "it is nested too deeply"
    except MemoryError:
        cause = "it does not fit in memory"
    except (OSError, ValueError, UsageError) as error:
        cause = first_line(error)
    raise UsageError(f"{as_text(path)}: cannot be read as a saved result: {cause}")
