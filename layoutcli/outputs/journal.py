"""What lets several runs share a folder: its lock, and files that are only ever added to."""

import errno
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from layoutcli.files import BOOKKEEPING, as_text, writing

LOCK = f"{BOOKKEEPING}lock"
NO_FLOCK = (errno.ENOLCK, errno.EOPNOTSUPP)  # as NFS and some other file systems answer
T = TypeVar("T")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Holds the folder's lock. Keep it only from a check to the write that depends on it."""
    from filelock import FileLock, SoftFileLock  # slow to import, and only a folder needs it

    with ExitStack() as stack:
        with writing(as_text(folder)):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(folder / LOCK))
            except OSError as error:
                if error.errno not in NO_FLOCK:
                    raise
                stack.enter_context(SoftFileLock(folder / f"{LOCK}-held"))
        yield


class Journal(Generic[T]):
    """A file with a JSON record on each line. A damaged line costs only itself."""

    def __init__(self, path: Path, kind: type[T]) -> None:
        self._path, self._kind = path, kind
        self._bytes_read = 0

    def news(self) -> list[T]:
        """The records that were added since the last call, by this run or another."""
        records = []
        with suppress(OSError), self._path.open("rb") as file:
            file.seek(self._bytes_read)
            for line in file:
                if not line.endswith(b"\n"):  # it is being written, or its writer was killed
                    break
                self._bytes_read += len(line)
                with suppress(ValueError, msgspec.ValidationError):
                    records.append(msgspec.convert(json.loads(line), self._kind))
        return records

    def add(self, record: T) -> None:
        """Call it under the folder's lock, after `news`."""
        with writing(self._path), self._path.open("ab") as file:
            after_torn_line = b"\n" if file.tell() > self._bytes_read else b""
            # The standard encoder, since a file's name need not be valid Unicode.
            file.write(after_torn_line + json.dumps(msgspec.to_builtins(record)).encode() + b"\n")
