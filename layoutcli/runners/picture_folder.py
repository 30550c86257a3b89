"""Saves the pictures that workers made."""

import os
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from urllib.parse import quote

from layoutcli.files import as_text, write_atomically
from layoutcli.outputs.naming import Names
from layoutcli.runners.stream import Step


class PictureFolder:
    """With no path, it only works out the names that the pictures would have."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.written: list[Path] = []
        self.page_images: dict[tuple[str, int], tuple[str, int, int]] = {}
        self._names = Names()

    @property
    def url_path(self) -> str:
        """The folder's name, as the start of an address."""
        return (
            quote(os.path.basename(os.path.abspath(self.path)), errors="surrogateescape") + "/"
            if self.path
            else ""
        )

    def saving(self, steps: Iterable[Step]) -> Iterator[Step]:
        """Passes the steps on, once their pictures are written as INPUT-p0001.png and the like."""
        stem = PurePath()
        for step in steps:
            if step.position == 1:
                stem = self._names.claim(step.input)
            for ending, png in step.done.pictures.items() if step.done else ():
                assert step.done is not None
                name = f"{as_text(stem.as_posix())}-{ending}"
                if self.path:
                    write_atomically(self.path / name, png)
                    self.written.append(self.path / name)
                width, height = struct.unpack_from(">II", png, 16)
                self.page_images[step.document.source, step.done.page.page] = (name, width, height)
            yield step
