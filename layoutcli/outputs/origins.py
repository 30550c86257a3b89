"""Which file each result in an output folder came from.

A result's `source` is the name as typed, and `./report.pdf` is another file in each working
folder. So the folder keeps a journal of where its inputs really were.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePath

from layoutcli.files import BOOKKEEPING, sha256_if_readable
from layoutcli.inputs.finding import Input
from layoutcli.outputs.journal import Journal

JOURNAL = f"{BOOKKEEPING}origins"
WITNESSES = 20  # neighbours of a file that are asked whether their corpus has moved


@dataclass(frozen=True, slots=True)
class Provenance:
    """What a result says of its input."""

    source: str
    source_sha256: str | None


@dataclass(frozen=True, slots=True)
class InputOrigin:
    result: str  # its name in the output folder, without the format's ending
    path: str  # absolute: holds when the output folder moves alone
    from_here: str  # relative to the output folder: holds when both move together
    folder_mark: str = field(compare=False)  # of the input's own folder: holds when it is renamed


def _mark_of(folder: Path) -> str:
    """A deleted folder's inode is soon used again, but not with the same time."""
    try:
        status = folder.stat()
    except OSError:
        return ""
    return f"{status.st_ino}-{status.st_mtime_ns}"


def _is_same_file(first: str | Path, second: str | Path) -> bool:
    try:
        return os.path.samefile(first, second)
    except (OSError, ValueError):
        return False


def _differing_roots(old: Path, new: Path) -> tuple[Path, Path]:
    """Two paths, less the ending that they share."""
    while old.name and old.name == new.name:
        old, new = old.parent, new.parent
    return old, new


class Origins:
    """`saved` tells of the result that the folder holds under a name."""

    def __init__(self, folder: Path, saved: Callable[[PurePath], Provenance | None]) -> None:
        self._folder, self._saved = Path(os.path.realpath(folder)), saved
        self._known: dict[str, InputOrigin] = {}
        self._journal = Journal(folder / JOURNAL, InputOrigin)
        self._moves: dict[tuple[Path, Path], bool] = {}
        self.catch_up()
        self._at_start = list(self._known.values())

    def catch_up(self) -> None:
        """Reads what has been added, by this run or another. A name's last line counts."""
        self._known |= {origin.result: origin for origin in self._journal.news()}

    def _origin_of(self, name: PurePath, item: Input) -> InputOrigin:
        path = Path(os.path.realpath(item.path.parent), item.path.name)
        from_here = str(path)
        with suppress(ValueError):  # on Windows, no way leads from one drive to another
            from_here = os.path.relpath(path, self._folder)
        return InputOrigin(name.as_posix(), str(path), from_here, _mark_of(path.parent))

    def _places(self, origin: InputOrigin) -> list[Path]:
        """Where the file is now, if it can be found."""
        places = (Path(origin.path), self._folder / origin.from_here)
        return [place for place in places if os.path.exists(place)]

    def record(self, name: PurePath, item: Input) -> None:
        """Call it under the folder's lock."""
        if item.is_copy or not os.path.isfile(item.path):
            return
        origin = self._origin_of(name, item)
        if origin != self._known.get(origin.result):
            self._journal.add(origin)
            self.catch_up()

    def is_lost(self, name: PurePath) -> bool:
        """Whether this result's file is not known to be anywhere."""
        origin = self._known.get(name.as_posix())
        return origin is None or not self._places(origin)

    def is_anothers(self, name: PurePath, item: Input) -> bool:
        """Whether the result is of a different file than `item`, not of an earlier version of it.

        In doubt it is another's: a result too many does less harm than a lost one.
        """
        origin = self._known.get(name.as_posix())
        places = self._places(origin) if origin else []
        if any(_is_same_file(place, item.path) for place in places):
            return False
        if (saved := self._saved(name)) is None:
            return False
        if origin is None:  # standard input, or a folder that was made without this journal
            if saved.source == item.source or _is_same_file(saved.source, item.path):
                return False
            is_moved = saved.source_sha256 == sha256_if_readable(item.path)
            return os.path.exists(saved.source) or not is_moved
        if places and saved.source != item.source:
            return True
        digest = sha256_if_readable(item.path)
        if digest is None or saved.source_sha256 in (None, digest):
            return False  # the same bytes, or a failure on one side: no result can be lost
        return bool(places) or not self._has_moved(origin, self._origin_of(name, item))

    def _has_moved(self, old: InputOrigin, new: InputOrigin) -> bool:
        """Whether the folder of a file that is gone has become the folder of this one."""
        if Path(old.path).name != Path(new.path).name:
            return False
        if old.folder_mark and old.folder_mark == new.folder_mark:
            return True
        roots = _differing_roots(Path(old.path), Path(new.path))
        if roots not in self._moves:
            self._moves[roots] = self._neighbours_arrived(old, *roots)
        return self._moves[roots]

    def _neighbours_arrived(self, gone: InputOrigin, old_root: Path, new_root: Path) -> bool:
        """Whether half of the files that were beside it are at the new place, unchanged."""
        others = (o for o in self._at_start if o != gone and Path(o.path).is_relative_to(old_root))
        arrived = []
        for origin in islice(others, WITNESSES):
            saved = self._saved(PurePath(origin.result))
            if saved and saved.source_sha256:
                digest = sha256_if_readable(new_root / Path(origin.path).relative_to(old_root))
                arrived.append(digest == saved.source_sha256)
        return any(arrived) and 2 * sum(arrived) >= len(arrived)
