"""Opens a document, whatever its type."""

import io
import stat
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from layoutcli.arrays import Pixels
from layoutcli.errors import InputError
from layoutcli.geometry import Size
from layoutcli.inputs.kinds import HEAD_BYTES, kind_of, unreadable
from layoutcli.inputs.limits import check_bytes
from layoutcli.pages.frame import Frame
from layoutcli.pages.pdf import PdfSource
from layoutcli.pages.render import Window
from layoutcli.results.structure import Bookmark


class SourcePage(Protocol):
    frame: Frame

    def pixels(self, size: Size, window: Window | None = None) -> Pixels:
        """RGB. An image has only its own size."""


class Source(Protocol):
    page_count: int
    unit: str

    def page(self, number: int) -> AbstractContextManager[SourcePage]: ...

    def bookmarks(self) -> tuple[Bookmark, ...]: ...

    def close(self) -> None: ...


def open_source(data: Path | bytes, password: str | None = None) -> Source:
    try:
        if isinstance(data, Path) and not stat.S_ISREG(data.stat().st_mode):
            raise InputError("unreadable", "not a regular file")
        with data.open("rb") if isinstance(data, Path) else io.BytesIO(data) as file:
            head, size = file.read(HEAD_BYTES), file.seek(0, io.SEEK_END)
            file.seek(max(0, size - 4096))
            tail = file.read()
        check_bytes(size)
        if not size:
            raise InputError("unreadable", "the file is empty")
        kind = kind_of(head)
        if kind is None:
            raise InputError("unsupported", "not a PDF, PNG, JPEG, TIFF or WebP file")
        if kind == "pdf":
            return PdfSource(data, password, b"%%EOF" in tail)
        from layoutcli.pages.image import ImageSource  # PDFs do not wait for Pillow

        return ImageSource(data, kind)
    except OSError as error:
        raise unreadable(error) from error
