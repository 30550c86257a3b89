"""Names and saves the pictures of pages, and lists the crops among them."""

import logging
import os
import struct
from collections.abc import Callable
from pathlib import Path, PurePath
from urllib.parse import quote

from layoutcli.files import as_text
from layoutcli.outputs.crops import crops_of
from layoutcli.outputs.index import Index
from layoutcli.outputs.ledger import Ledger, Owner, owner_of
from layoutcli.outputs.naming import Names
from layoutcli.outputs.painting import Painting
from layoutcli.results.codec import to_record
from layoutcli.results.steps import Step

PNG_SIZE_AT = 16  # the offset of the width and the height in a PNG file
INDEX_NAME = "index.jsonl"
logger = logging.getLogger("layoutcli")


class PictureFolder:
    """With no path, it only works out the names, for tasks whose pictures are kept elsewhere."""

    def __init__(
        self,
        path: Path | None,
        overwrite: bool = False,
        notify: Callable[[str], None] = logger.warning,
        command: str = "pages",
    ) -> None:
        self.path, self._command = path, command
        self.page_images: dict[tuple[str, int], tuple[str, int, int]] = {}
        self.ledger = Ledger(Path(path), overwrite, notify) if path else None
        self._name_for = self.ledger.name_for if self.ledger else Names().claim
        self._name = PurePath()

    @property
    def url_path(self) -> str:
        """The folder's name, as the start of an address."""
        if self.path is None:
            return ""
        return quote(os.path.basename(os.path.abspath(self.path)), errors="surrogateescape") + "/"

    def save(self, step: Step) -> list[Path]:
        """Writes its PNG files, as INPUT-p0001.png and the like. Give it every step, in order."""
        if step.position == 1:
            self._name = self._name_for(step.input)
        if step.done is None or step.done.page.error:
            return []
        if self.ledger is None:
            self._named_pictures(step)
            return []
        with self.ledger.changing():
            self._name = self.ledger.secure(step.input, self._name)
            owner = owner_of(self._command, self._name, step.document)
            written = self._write(self.ledger, owner, step)
        return [self.ledger.folder / file for file in written]

    def close(self) -> None:
        """Saves what is still to be saved."""

    def _named_pictures(self, step: Step) -> dict[str, bytes]:
        """By their files. Each is noted in `page_images`."""
        assert step.done is not None
        stem = as_text(self._name.as_posix())
        pictures = {f"{stem}-{ending}": png for ending, png in step.done.pictures.items()}
        for file, png in pictures.items():
            width, height = struct.unpack_from(">II", png, PNG_SIZE_AT)
            self.page_images[step.input.source, step.done.page.page] = (file, width, height)
        return pictures

    def _write(self, ledger: Ledger, owner: Owner, step: Step) -> list[str]:
        pictures = self._named_pictures(step)
        for file in pictures:
            ledger.adopt(owner, file)
        written = [file for file, png in pictures.items() if ledger.write(owner, file, png)]
        made = ledger.files_of(owner)
        current = {f for f in made if made[f].sha256 in (None, owner.sha256)}
        self._retire(ledger, owner, step, current | set(pictures))
        return written

    def _retire(self, ledger: Ledger, owner: Owner, step: Step, current: set[str]) -> None:
        """Pictures of an earlier version of the input go."""
        ledger.retire(owner, keep=current)


class CropFolder(PictureFolder):
    """Crops, with their index."""

    def __init__(
        self, path: Path, painting: Painting, overwrite: bool, notify: Callable[[str], None]
    ) -> None:
        super().__init__(path, overwrite, notify, "crops")
        assert self.ledger is not None
        self._painting, self.index = painting, Index(self.ledger, "crops", INDEX_NAME)

    def save(self, step: Step) -> list[Path]:
        written = super().save(step)
        self.index.save_now_and_then()
        return written

    def close(self) -> None:
        if self.index.has_changes:
            self.index.save()

    def _retire(self, ledger: Ledger, owner: Owner, step: Step, current: set[str]) -> None:
        """So do this page's crops of the chosen labels, where this run found no such region."""
        assert step.done is not None
        page, labels, new = step.done.page, self._painting.labels, self._named_pictures(step)
        listed = (self.index.entries[file][0] for file in current if file in self.index.entries)
        redone = {
            entry["file"]
            for entry in listed
            if entry["page"] == page.page and (labels is None or entry.get("label") in labels)
        }
        for file in ledger.retire(owner, keep=(current - redone) | set(new)):
            self.index.put(file, [])
        coords = step.document.settings.options.coords if step.document.settings else "page"
        for file, crop in zip(new, crops_of(page, coords, self._painting), strict=True):
            origin = {"file": file, "source": owner.source, "source_sha256": owner.sha256}
            self.index.put(file, [origin | to_record(crop)] * ledger.is_made_for(owner, file))
