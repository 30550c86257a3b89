"""Names and saves the pictures of pages."""

import os
import struct
from pathlib import Path, PurePath
from urllib.parse import quote

from layoutcli.files import as_text, write_atomically
from layoutcli.outputs.naming import Names
from layoutcli.results.steps import Step

PNG_SIZE_AT = 16  # the offset of the width and the height in a PNG file


class PictureFolder:
    """With no path, it only works out the names, for tasks whose pictures are kept elsewhere."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.page_images: dict[tuple[str, int], tuple[str, int, int]] = {}
        self._names = Names()
        self._stem = PurePath()

    @property
    def url_path(self) -> str:
        """The folder's name, as the start of an address."""
        if self.path is None:
            return ""
        return quote(os.path.basename(os.path.abspath(self.path)), errors="surrogateescape") + "/"

    def save(self, step: Step) -> list[Path]:
        """Writes its PNG files, as INPUT-p0001.png and the like. Give it every step, in order."""
        if step.position == 1:
            self._stem = self._names.claim(step.input)
        if step.done is None:
            return []
        written = []
        for ending, png in step.done.pictures.items():
            name = f"{as_text(self._stem.as_posix())}-{ending}"
            width, height = struct.unpack_from(">II", png, PNG_SIZE_AT)
            self.page_images[step.input.source, step.done.page.page] = (name, width, height)
            if self.path:
                write_atomically(self.path / name, png)
                written.append(self.path / name)
        return written
