"""The identity of a model's weights, without reading a large file on every run."""

import hashlib
from contextlib import suppress
from pathlib import Path

from layoutcli.errors import ModelError, OutputError, first_line
from layoutcli.files import as_text, sha256_of, write_atomically
from layoutcli.models.cache import cache_folder, mark_used, prune
from layoutcli.models.external_data import external_files

WORTH_REMEMBERING = 16 * 2**20
HASHES_KEPT = 256


def file_hash(path: Path) -> str:
    status = path.stat()
    if status.st_size < WORTH_REMEMBERING:
        return sha256_of(path)
    # ctime, unlike mtime, cannot be set back: any write changes the key.
    facts = (path.resolve(), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    note = cache_folder() / "hashes" / hashlib.sha256(ascii(facts).encode()).hexdigest()
    with suppress(OSError, ValueError):
        if len(known := note.read_text()) == 64:
            mark_used(note)
            return known
    digest = sha256_of(path)
    with suppress(OutputError):
        write_atomically(note, digest.encode())
        prune(note.parent, HASHES_KEPT)
    return digest


def weights_hash(data: Path | bytes) -> str:
    """The file's sha256; with external data, the sha256 of its and the data files' digests."""
    if isinstance(data, bytes):
        return hashlib.sha256(data).hexdigest()
    try:
        digests = [file_hash(path) for path in (data, *external_files(data))]
    except OSError as error:
        raise ModelError(f"{as_text(error.filename or data)}: {first_line(error)}") from error
    together = hashlib.sha256("".join(digests).encode()).hexdigest()
    return digests[0] if len(digests) == 1 else together
