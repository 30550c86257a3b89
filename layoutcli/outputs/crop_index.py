"""The file that says what each crop in a folder shows."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from layoutcli.files import as_text, decode, write_atomically
from layoutcli.outputs.crops import Crop
from layoutcli.outputs.records import dumps
from layoutcli.results.codec import Record, to_record

INDEX_NAME = "index.jsonl"


def crop_record(file: Path, source: str, crop: Crop) -> Record:
    return {"file": as_text(file.as_posix()), "source": source} | to_record(crop)


def _earlier(folder: Path) -> list[Record]:
    """The entries of other runs whose crops are still there. A damaged index is made afresh."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        lines = decode((folder / INDEX_NAME).read_bytes()).splitlines()
        records = [json.loads(line) for line in lines if line.strip()]
        return [record for record in records if (folder / record["file"]).is_file()]
    return []


@contextmanager
def crop_index(folder: Path) -> Iterator[list[Record]]:
    """A list to add records to. It is written even when the run is stopped."""
    records: list[Record] = []
    try:
        yield records
    finally:
        if records:
            by_file = {record["file"]: record for record in (*_earlier(folder), *records)}
            lines = "".join(dumps(record) + "\n" for record in by_file.values())
            write_atomically(folder / INDEX_NAME, lines.encode())
