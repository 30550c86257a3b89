"""Reading text files as people save them, hashing, and writing all or nothing."""

import codecs
import hashlib
import io
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from layoutcli.errors import OutputError, first_line

TEMPORARY = ".layout-tmp-"
BOOKKEEPING = ".layoutcli-"  # how the names of an output folder's own files begin
LEDGER = f"{BOOKKEEPING}files"


def as_text(name: str | os.PathLike[str]) -> str:
    """A file name as valid Unicode: bytes that are not UTF-8 are spelled like \\xff."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")


def decode(data: bytes, errors: str = "strict") -> str:
    """UTF-8, or the UTF-16 with a byte order mark that PowerShell's `>` writes."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8-sig", errors)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def sha256_if_readable(path: Path) -> str | None:
    try:
        return sha256_of(path) if path.is_file() else None
    except OSError:
        return None


def read_limited(source: str | os.PathLike[str] | int, limit: int) -> bytes:
    """All of a file or a pipe. Raises ValueError, without holding more, past `limit` bytes."""
    with open(source, "rb", closefd=not isinstance(source, int)) as file:
        size, data = os.fstat(file.fileno()).st_size, io.BytesIO()
        while max(size, data.tell()) <= limit:
            if not data.write(file.read(2**20)):
                return data.getvalue()
    raise ValueError(f"larger than the limit of {limit // 2**20:,} MiB")


@contextmanager
def writing(target: object) -> Iterator[None]:
    """Turns a full disk or a missing permission into an OutputError that names the target."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"cannot write {target}: {first_line(error)}") from error


@contextmanager
def replacing(path: Path, is_wanted: Callable[[], bool] = lambda: True) -> Iterator[Path]:
    """A name to write under, which takes the place of `path` if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f"{TEMPORARY}{os.getpid()}-{os.urandom(4).hex()}")
    try:
        yield temporary
        if is_wanted():
            temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def atomic_file(path: Path, is_wanted: Callable[[], bool] = lambda: True) -> Iterator[BinaryIO]:
    """A file that appears under its name only once it is whole, and if it `is_wanted` then."""
    with writing(path):
        if path.exists() and not path.is_file():  # a pipe or /dev/null must not be replaced
            with path.open("wb") as stream:
                yield stream
            return
        real = Path(os.path.realpath(path))
        with replacing(real, is_wanted) as temporary, temporary.open("xb") as file:
            if path.exists():
                temporary.chmod(stat.S_IMODE(path.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())


def write_atomically(path: Path, data: bytes) -> None:
    with atomic_file(path) as file:
        file.write(data)


def remove_stale_temporaries(folder: Path) -> None:
    """Clears what a killed writer left, and spares the files of one that still runs."""
    for path in folder.rglob(f"{TEMPORARY}*"):
        owner = path.name.removeprefix(TEMPORARY).partition("-")[0]
        if owner.isdecimal() and not _another_process_runs(int(owner)):
            with suppress(OSError):
                path.unlink()


def _another_process_runs(pid: int) -> bool:
    if os.name != "posix" or pid == os.getpid():  # in containers, every run has the same pid
        return False
    try:
        os.kill(pid, 0)
    except (OSError, OverflowError) as error:
        return isinstance(error, PermissionError)
    return True
