"""Writes a copy of a document in which some pages' content is slightly moved."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pypdfium2 as pdfium

from layoutcli.arrays import Array
from layoutcli.errors import InputError, first_line
from layoutcli.options import Options
from layoutcli.pages.frame import Frame
from layoutcli.pages.pdf import PDFIUM
from layoutcli.pages.source import Source, open_source

# By page number: how far its content goes back, along the axes of `--coords`, in the page's unit.
Offsets = Mapping[int, tuple[float, float]]


def _open_pdf(path: Path, password: str | None) -> pdfium.PdfDocument:
    try:  # a password that is meant for other files would fail a file that needs none
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError:
        return pdfium.PdfDocument(path, password)


def _write_pdf(path: Path, offsets: Offsets, options: Options, copy: Path) -> None:
    """The page's window moves, not its content, so that forms and annotations keep their places."""
    with PDFIUM, closing(_open_pdf(path, options.password)) as document:
        for number, offset in offsets.items():
            with closing(document[number - 1]) as page:
                frame = Frame(page.get_bbox(), page.get_rotation())
                start, end = frame.to_user([(0, 0, 0, 0), offset * 2])
                step = offset * 2 if options.coords == "pdf" else end - start
                window = np.add(frame.user_box, step).tolist()
                page.set_mediabox(*window)
                page.set_cropbox(*window)
        document.save(copy)


def _write_images(source: Source, offsets: Offsets, copy: Path) -> None:
    """A TIFF in which each page keeps its number: the pages between are one pixel."""
    images: list[Array] = [np.zeros((1, 1, 3), np.uint8)] * max(offsets)
    for number, (across, down) in offsets.items():
        with source.page(number) as page:
            pixels = cv2.cvtColor(page.pixels(page.frame.raster), cv2.COLOR_RGB2BGR)
            back = np.array([[1, 0, -across], [0, 1, -down]], np.float64)
            images[number - 1] = cv2.warpAffine(
                pixels, back, page.frame.raster, None, cv2.INTER_NEAREST, cv2.BORDER_REPLICATE
            )
    cv2.imwritemulti(str(copy), images)


def write_shifted_copy(path: Path, offsets: Offsets, options: Options, stem: Path) -> Path:
    """Writes the shifted copy of a PDF or an image, and returns its path: `stem` with a suffix."""
    try:
        with closing(open_source(path, options.password)) as source:
            if source.unit == "px":
                _write_images(source, offsets, copy := stem.with_suffix(".tif"))
            else:
                _write_pdf(path, offsets, options, copy := stem.with_suffix(".pdf"))
    except (pdfium.PdfiumError, cv2.error) as error:
        raise InputError("unreadable", f"cannot be copied: {first_line(error)}") from error
    return copy
