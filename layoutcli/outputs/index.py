"""The file that lists a folder's tables or crops, those of earlier runs included."""

import re
import time
from pathlib import PurePath

from layoutcli.errors import UsageError, first_line
from layoutcli.files import as_text, decode, write_atomically
from layoutcli.outputs.ledger import Ledger, Owner
from layoutcli.outputs.reading import json_values
from layoutcli.outputs.records import dumps
from layoutcli.results.codec import Record, require

SAVE_EVERY = 5  # seconds: each save writes the whole list
KEYS = ("file", "source", "page", "box")
_AFTER_THE_NAME = re.compile(r"-p\d{4,}-[^/]*$")


class Index:
    """`entries` are by their `file`. An index named *.jsonl holds lines, and any other a list."""

    def __init__(self, ledger: Ledger, command: str, name: str) -> None:
        self._ledger, self._path = ledger, ledger.folder / name
        self.entries = self._read()
        self._changes: dict[str, list[Record]] = {}
        self._saved_at = time.monotonic()
        if unknown := [own[0] for file, own in self.entries.items() if not ledger.knows(file)]:
            with ledger.changing():
                for entry in unknown:
                    stem = _AFTER_THE_NAME.sub("", entry["file"])
                    owner = Owner(command, stem, entry["source"], entry.get("source_sha256"))
                    ledger.adopt(owner, entry["file"], witness=self._path)

    def _read(self) -> dict[str, list[Record]]:
        """The entries whose files are there. Refuses a file that is somebody else's."""
        try:
            entries = list(json_values(decode(self._path.read_bytes())))
            for entry in entries:
                require(entry, KEYS)
            files = [PurePath(entry["file"]) for entry in entries]
            if any(file.is_absolute() or ".." in file.parts for file in files):
                raise ValueError("it names a file outside the folder")
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, ValueError, TypeError, RecursionError) as error:
            raise UsageError(
                f"{as_text(self._path)}: not an index that layout wrote ({first_line(error)}): "
                "choose another --out-dir"
            ) from error
        by_file: dict[str, list[Record]] = {}
        for entry in entries:
            if (self._ledger.folder / entry["file"]).is_file():
                by_file.setdefault(entry["file"], []).append(entry)
        return by_file

    @property
    def has_changes(self) -> bool:
        return bool(self._changes)

    def put(self, file: str, entries: list[Record]) -> None:
        """Sets a file's entries. With none, it is no longer listed."""
        if entries:
            self.entries[file] = self._changes[file] = entries
        elif self.entries.pop(file, None):
            self._changes[file] = []

    def save_now_and_then(self) -> None:
        """Saves every few seconds, so that a killed run loses little."""
        if time.monotonic() - self._saved_at > SAVE_EVERY:
            self.save()

    def save(self) -> None:
        """Adds this run's changes to what the file holds now: another run may share the folder."""
        with self._ledger.changing():
            merged = self._read() | self._changes
            self.entries = {file: own for file, own in merged.items() if own}
            lines = [dumps(entry) for own in self.entries.values() for entry in own]
            if self._path.suffix == ".jsonl":
                text = "".join(line + "\n" for line in lines)
            else:
                text = "[\n" + ",\n".join(lines) + "\n]\n"
            write_atomically(self._path, text.encode())
        self._changes, self._saved_at = {}, time.monotonic()
