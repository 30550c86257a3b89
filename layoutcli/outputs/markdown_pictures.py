"""The pictures that Markdown links to: their files, and their addresses."""

import os
from dataclasses import dataclass
from pathlib import Path, PurePath
from urllib.parse import quote

from layoutcli.outputs.crops import crops_of
from layoutcli.outputs.ledger import Ledger, owner_of
from layoutcli.outputs.naming import LONGEST
from layoutcli.outputs.painting import FIGURES
from layoutcli.results.steps import Step
from layoutcli.results.structure import RegionRef
from layoutcli.results.types import Document, Page

HASH_DIGITS = 8


@dataclass(frozen=True)
class MarkdownPictures:
    ledger: Ledger

    def _file(self, document: Document, ending: str) -> Path:
        """Named by the content too, so that runs over other inputs can share the folder."""
        name = PurePath(document.source).name.encode()[:LONGEST].decode("utf-8", "ignore")
        digest = (document.source_sha256 or "")[:HASH_DIGITS]
        return self.ledger.folder / f"{name.lstrip('-') or 'input'}-{digest}-{ending}"

    def _files(self, document: Document, page: Page) -> dict[RegionRef, Path]:
        coords = document.settings.options.coords if document.settings else "page"
        return {
            RegionRef(page.page, crop.ids[0]): self._file(document, crop.ending)
            for crop in crops_of(page, coords, FIGURES)
        }

    def save(self, step: Step) -> None:
        """These are never retired: Markdown anywhere may still link to them."""
        if step.done and step.done.pictures:
            owner = owner_of("figures", PurePath(), step.document)
            with self.ledger.changing():
                for ending, png in step.done.pictures.items():
                    file = self._file(step.document, ending).name
                    self.ledger.adopt(owner, file)
                    self.ledger.write(owner, file, png)

    def are_saved(self, document: Document, page: Page) -> bool:
        return all(file.is_file() for file in self._files(document, page).values())

    def addresses(self, document: Document, start: Path) -> dict[RegionRef, str]:
        """As seen from a file in the folder `start`."""
        return {
            reference: quote(os.fsencode(PurePath(os.path.relpath(file, start)).as_posix()))
            for page in document.pages
            for reference, file in self._files(document, page).items()
        }
