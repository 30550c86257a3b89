"""From what the user named to a list of files."""

import io
import os
import re
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import BinaryIO

from layoutcli.errors import InputError, UsageError, first_line
from layoutcli.files import BOOKKEEPING, LEDGER, TEMPORARY, as_text, decode, read_limited, writing
from layoutcli.inputs.kinds import HEAD_BYTES, kind_of, unreadable
from layoutcli.inputs.limits import MAX_LIST_BYTES, check_bytes
from layoutcli.results.types import Notice

SUFFIXES = {".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp"}
OUR_PICTURE = re.compile(r"-p\d{4,}(-r\d+-\w+)?\.png$")
Name = str | os.PathLike[str]


@dataclass(frozen=True)
class Input:
    source: str  # its name in results and messages
    path: Path  # absolute
    relative: PurePath  # where its outputs go inside an output folder
    error: Notice | None = None  # already known to be unreadable
    is_copy: bool = False  # of standard input or a pipe, and gone after the run


class Inputs(ExitStack):
    """The files found. Close it to remove the copies made of standard input and pipes."""

    def __init__(self, outputs: Iterable[Name]) -> None:
        super().__init__()
        self.files: list[Input] = []
        self.skipped = 0  # files in folders that are not documents
        self._outputs = {os.path.realpath(folder) for folder in outputs}

    def __iter__(self) -> Iterator[Input]:
        return iter(self.files)

    def _add_stream(self, source: str, name: str, stream: BinaryIO) -> None:
        """Workers open documents by path, and PDFium needs to seek."""
        error = None
        with (
            writing("a temporary copy of the input"),
            tempfile.NamedTemporaryFile(prefix="layout-input-", delete=False) as copy,
        ):
            self.callback(Path(copy.name).unlink, missing_ok=True)
            try:
                while chunk := stream.read(2**20):
                    copy.write(chunk)
                    check_bytes(copy.tell())
                    if copy.tell() == len(chunk) and not kind_of(chunk):
                        break  # its start is enough to refuse it
            except InputError as problem:
                error = Notice.of(problem)
        self.files.append(Input(source, Path(copy.name), PurePath(name), error, is_copy=True))

    def _add_folder(
        self, folder: str, relative: PurePath, seen: set[str], has_our_pictures: bool
    ) -> None:
        real = os.path.realpath(folder)
        if real in seen:  # the output folder, or a link that leads back up
            return
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            self._add_file(folder, relative, Notice.of(unreadable(error)))
            return
        for entry in entries:
            if os.path.isdir(entry.path):
                is_ours = has_our_pictures or os.path.exists(os.path.join(entry.path, LEDGER))
                self._add_folder(entry.path, relative / entry.name, seen | {real}, is_ours)
            elif has_our_pictures and OUR_PICTURE.search(entry.name):
                continue
            elif is_document(entry.path):
                self._add_file(entry.path, relative / entry.name)
            elif not entry.name.startswith((TEMPORARY, BOOKKEEPING)):
                self.skipped += 1

    def _add_file(self, name: str, relative: PurePath, error: Notice | None = None) -> None:
        self.files.append(Input(as_text(name), Path(name).absolute(), relative, error))

    def _add(self, name: str, relative: PurePath, tree: PurePath) -> None:
        try:
            mode = os.stat(name).st_mode
            if stat.S_ISDIR(mode):
                real = Path(os.path.realpath(name))
                is_output = any(map(real.is_relative_to, self._outputs))
                self._add_folder(name, tree, self._outputs - {str(real)}, is_output)
            elif stat.S_ISREG(mode) and not name.startswith(("/dev/fd/", "/dev/stdin")):
                self._add_file(name, relative)
            else:
                with open(name, "rb") as stream:
                    self._add_stream(as_text(name), relative.name, stream)
        except OSError as error:
            self._add_file(name, relative, Notice.of(unreadable(error)))


def is_document(path: Name) -> bool:
    """Whether it is a PDF or an image, by its name or its first bytes."""
    name = PurePath(path)
    if name.suffix.lower() in SUFFIXES:
        return True
    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            head = file.read(HEAD_BYTES)
            if kind_of(head) != "pdf" or head.startswith(b"%PDF-"):
                return kind_of(head) is not None
            # Notes that mention the marker, and archives, have it near their start too.
            file.seek(max(0, os.path.getsize(path) - 64))
            return b"%%EOF" in file.read()
    except OSError:
        return False


def _mirrored(name: str) -> PurePath:
    """The path as listed, made to stay inside an output folder."""
    path = PurePath(os.path.normpath(name))
    return PurePath(*(part for part in path.parts if part not in (path.anchor, "..")))


def _each(names: Name | Iterable[Name]) -> list[str]:
    """One name is a list of one, and not of its characters."""
    if isinstance(names, str | bytes | os.PathLike):
        return [os.fsdecode(names)]
    return [os.fsdecode(name) for name in names]


def find_inputs(
    names: Name | Iterable[Name],
    listed: Iterable[str] = (),
    out_dir: Name | Iterable[Name] | None = None,
) -> Inputs:
    """Expand files, folders and `-`. Paths in `listed` keep their folders in an output folder.

    What lies in `out_dir`, which may be several folders, is not taken as input.
    """
    given, found = _each(names), Inputs(_each(out_dir or ()))
    try:
        for name in given:
            if name == "-":
                found._add_stream("-", "stdin", sys.stdin.buffer if sys.stdin else io.BytesIO())
                continue
            own = PurePath(os.path.basename(os.path.abspath(name)))
            found._add(name, own, own if len(given) > 1 else PurePath())
        for name in _each(listed):
            found._add(name, _mirrored(name), _mirrored(name))
    except BaseException:
        found.close()
        raise
    return found


def read_file_list(name: str) -> list[str]:
    """The names in this file or, for `-`, on standard input."""
    try:
        return parse_file_list(read_limited(0 if name == "-" else name, MAX_LIST_BYTES))
    except (OSError, ValueError) as error:
        raise UsageError(f"--files-from {as_text(name)}: {first_line(error)}") from error


def parse_file_list(data: bytes) -> list[str]:
    """Names separated by NUL bytes if there are any, else one to a line."""
    text = decode(data, "surrogateescape")
    if "\0" in text:
        return [name for name in text.split("\0") if name.strip("\r\n")]
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    # Spaces and quotes around a name are an editor's or a file manager's, unless the file has them.
    return [
        line if os.path.lexists(line) else line.strip().strip('"') for line in lines if line.strip()
    ]
