"""Which bytes a result was made from, so that a file that changes in mid-run is noticed."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from layoutcli.files import sha256_if_readable, sha256_of
from layoutcli.inputs.kinds import unreadable
from layoutcli.results.types import Notice

CHANGED = Notice("unreadable", "the file changed during the run")
REMOVED = Notice("not_found", "the file went missing during the run")
Stamp = tuple[int, ...]  # what the file system tells of a file without reading it


def stamp_of(data: Path | bytes) -> Stamp:
    """Empty for bytes, which cannot change, and for a file that cannot be reached."""
    if isinstance(data, bytes):
        return ()
    try:
        status = data.stat()
    except OSError:
        return ()
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=8)
def _hash_of(path: Path, stamp: Stamp) -> str | None:
    """Once for each stamp, and not for each page."""
    digest = sha256_if_readable(path)
    return digest if stamp_of(path) == stamp else None


@dataclass(frozen=True)
class Identity:
    data: Path | bytes
    sha256: str
    stamp: Stamp

    def change(self) -> Notice | None:
        """Why this is no longer that file. One that was only touched or copied over still is."""
        stamp = stamp_of(self.data)
        if isinstance(self.data, bytes) or stamp == self.stamp:
            return None
        if stamp and _hash_of(self.data, stamp) == self.sha256:
            return None
        return CHANGED if stamp_of(self.data) else REMOVED  # it may have gone while it was hashed


def identify(data: Path | bytes, stamp: Stamp) -> Identity:
    """`stamp` was taken before the file was opened."""
    try:
        digest = hashlib.sha256(data).hexdigest() if isinstance(data, bytes) else sha256_of(data)
    except OSError as error:
        raise unreadable(error) from error
    if stamp_of(data) != stamp:
        raise CHANGED.as_error()
    return Identity(data, digest, stamp)
