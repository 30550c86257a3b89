"""The one way in which a command owns, replaces and retires files in a folder.

The folder keeps a ledger of each file that we wrote: its hash, and the input that it was made from.
A file is replaced or removed only while it is as we left it. Any other file is the user's.
"""

import hashlib
import logging
import os
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath

from layoutcli.files import (
    LEDGER,
    as_text,
    remove_stale_temporaries,
    sha256_if_readable,
    write_atomically,
    writing,
)
from layoutcli.inputs.finding import Input
from layoutcli.outputs.journal import Journal, locked
from layoutcli.outputs.naming import Names
from layoutcli.outputs.origins import Origins, Provenance
from layoutcli.results.types import Document, Notice, Settings

logger = logging.getLogger("layoutcli")
WRITTEN_TOGETHER = 0.05  # seconds between the times of two files that were saved or copied in turn


@dataclass(frozen=True, slots=True)
class Owner:
    """One command's work on one input."""

    command: str
    name: str  # the input's name in the folder, with which its files begin
    source: str
    sha256: str | None  # of the input


@dataclass(frozen=True, slots=True)
class Receipt:
    """Says that an input is done, so that a later run can skip it."""

    recipe: str  # from `recipe_of`
    files: tuple[str, ...]
    warnings: tuple[tuple[int, Notice], ...] = ()  # each with its page


@dataclass(frozen=True, slots=True)
class LedgerLine:
    """A file with its hashes, or a receipt."""

    owner: Owner
    file: str | None = None
    # What it is about to hold, and what it held: a run may be killed between the two.
    hashes: tuple[str, ...] = ()
    receipt: Receipt | None = None


def owner_of(command: str, name: PurePath, document: Document) -> Owner:
    return Owner(command, name.as_posix(), document.source, document.source_sha256)


def recipe_of(settings: Settings, *choices: object) -> str:
    """A hash of all that a command's files depend on, besides the input."""
    return hashlib.sha256(repr((settings.as_dict(), choices)).encode()).hexdigest()


class Ledger:
    """Files are named by their path within the folder. Change them only inside `changing`.

    With `overwrite`, the user's files are replaced too. `notify` is told of each that is spared.
    `saved` tells which input a name belongs to, where the folder's own files say so.
    """

    def __init__(
        self,
        folder: Path,
        overwrite: bool = False,
        notify: Callable[[str], None] = logger.warning,
        saved: Callable[[PurePath], Provenance | None] = lambda _: None,
    ) -> None:
        self.folder, self.overwrite, self._notify, self._saved = folder, overwrite, notify, saved
        self._journal = Journal(folder / LEDGER, LedgerLine)
        self._files: dict[str, LedgerLine] = {}
        self._by_name: defaultdict[str, dict[str, None]] = defaultdict(dict)  # files, in order
        self._latest: dict[str, Owner] = {}
        self._receipts: dict[tuple[str, str], LedgerLine] = {}
        self._is_tidied = False
        self._said: set[str] = set()
        self._catch_up()
        self._names, self._origins = Names(), Origins(folder, self._provenance)

    def _catch_up(self) -> None:
        for line in self._journal.news():
            owner = self._latest[line.owner.name] = line.owner
            if line.file is None:
                self._receipts[owner.command, owner.name] = line
            else:
                self._files[line.file] = line
                self._by_name[owner.name][line.file] = None

    def _add(self, line: LedgerLine) -> None:
        self._journal.add(line)
        self._catch_up()

    def _provenance(self, name: PurePath) -> Provenance | None:
        if saved := self._saved(name):
            return saved
        owner = self._latest.get(name.as_posix())
        is_there = any((self.folder / f).exists() for f in self._by_name.get(name.as_posix(), ()))
        return Provenance(owner.source, owner.sha256) if owner and is_there else None

    def name_for(self, item: Input) -> PurePath:
        """What this input's files begin with: a name that no other input has here."""
        return self._names.claim(item, lambda name: self._origins.is_anothers(name, item))

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Holds the folder's lock, with all that other runs have done taken in."""
        with locked(self.folder):
            if not self._is_tidied:
                remove_stale_temporaries(self.folder)
                self._is_tidied = True
            self._catch_up()
            self._origins.catch_up()
            yield

    def secure(self, item: Input, name: PurePath) -> PurePath:
        """Notes that the name is this input's, or gives another if a second run was quicker."""
        if self._origins.is_anothers(name, item):
            name = self.name_for(item)
        self._origins.record(name, item)
        return name

    def follow(self, item: Input, name: PurePath) -> None:
        """Notes where the input of finished files has gone. It takes the lock itself."""
        if self._origins.is_lost(name):
            with self.changing():
                self._origins.record(name, item)

    def knows(self, file: str) -> bool:
        return file in self._files

    def is_made_for(self, owner: Owner, file: str) -> bool:
        """Whether we wrote it from this very input, though the user may have changed it since."""
        made_by = self._files[file].owner if self.knows(file) else None
        return made_by is not None and (made_by.name, made_by.sha256) == (owner.name, owner.sha256)

    def is_users(self, file: str) -> bool:
        """Whether something is there that we did not write, or that has changed since."""
        path, line = self.folder / file, self._files.get(file)
        if not os.path.lexists(path) or (path.is_file() and not path.stat().st_size):
            return False
        return line is None or sha256_if_readable(path) not in line.hashes

    def adopt(self, owner: Owner, file: str, witness: Path | None = None) -> None:
        """Enters a file that was written without a ledger, as releases up to 0.2.0 did.

        It counts as changed by the user if it is newer than `witness`, which was written after it.
        """
        path = self.folder / file
        if not self.knows(file) and (digest := sha256_if_readable(path)):
            is_newer = witness and path.stat().st_mtime > witness.stat().st_mtime + WRITTEN_TOGETHER
            self._add(LedgerLine(owner, file, () if is_newer else (digest,)))

    def _spare(self, file: str, why: str) -> None:
        if file not in self._said:
            self._said.add(file)
            self._notify(f"warning: {as_text(self.folder / file)} {why}")

    def write(self, owner: Owner, file: str, data: bytes, force: bool = False) -> bool:
        """Gives False if a file of the user's is in the way."""
        path, digest = self.folder / file, hashlib.sha256(data).hexdigest()
        held = sha256_if_readable(path)
        if held != digest and not (force or self.overwrite) and self.is_users(file):
            why = "has been changed" if self.knows(file) else "was not written by layout"
            self._spare(file, f"{why}, and is left as it is: --overwrite replaces it")
            return False
        known = self._files.get(file)
        if not (known and known.owner == owner and known.hashes[:1] == (digest,)):
            # What the user wrote never enters the ledger: they may put it back.
            ours = (held,) if held and known and held in known.hashes else ()
            self._add(LedgerLine(owner, file, (digest, *ours)))
        if held != digest:
            write_atomically(path, data)
        return True

    def files_of(self, owner: Owner) -> dict[str, Owner]:
        """What this command has made under this name, from any version of the input."""
        made = {file: self._files[file].owner for file in self._by_name.get(owner.name, ())}
        return {f: o for f, o in made.items() if (o.command, o.name) == (owner.command, owner.name)}

    def retire(self, owner: Owner, keep: Container[str]) -> list[str]:
        """Removes the other files that this command made under this name, and names them."""
        stale = [file for file in self.files_of(owner) if file not in keep]
        for file in stale:
            if self.is_users(file):
                self._spare(file, "is out of date, but has been changed: it is left as it is")
            else:
                with writing(as_text(self.folder / file)):
                    (self.folder / file).unlink(missing_ok=True)
        return stale

    def finish(self, owner: Owner, receipt: Receipt | None) -> None:
        """Notes that the input is done or, with None, that it is not."""
        self._add(LedgerLine(owner, receipt=receipt))

    def receipt(self, command: str, name: PurePath, item: Input, recipe: str) -> Receipt | None:
        """The input's receipt, if it is unchanged, had this recipe, and still has all its files."""
        line = self._receipts.get((command, name.as_posix()))
        if self.overwrite or line is None or line.receipt is None or line.receipt.recipe != recipe:
            return None
        is_whole = all((self.folder / file).is_file() for file in line.receipt.files)
        is_same = is_whole and sha256_if_readable(item.path) == line.owner.sha256
        return line.receipt if is_same else None
