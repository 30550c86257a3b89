"""PDF documents and their pages."""

import logging
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.arrays import Pixels
from layoutcli.errors import InputError
from layoutcli.geometry import Size, area
from layoutcli.inputs.limits import check_pixels
from layoutcli.pages.annotations import (
    WITH_TEXT,
    annotation_kinds,
    flatten,
    links_of,
    strikeouts_of,
    widgets_of,
)
from layoutcli.pages.binding import ignore_binding
from layoutcli.pages.bookmarks import bookmarks_of
from layoutcli.pages.dictionaries import Dictionaries
from layoutcli.pages.frame import Frame
from layoutcli.pages.ink import Ink
from layoutcli.pages.mentions import LAYERS, USER_UNIT, possible_names
from layoutcli.pages.objects import IMAGE, PATH, SHADING, PageObjects
from layoutcli.pages.paths import bars_of
from layoutcli.pages.render import Window, render
from layoutcli.pages.rules import drawn_rules
from layoutcli.pages.substitutes import reset_substitute_fonts
from layoutcli.pages.tick_boxes import with_tick_boxes, without_edges_of
from layoutcli.pages.user_unit import user_unit
from layoutcli.results.structure import Bookmark
from layoutcli.results.types import Notice
from layoutcli.text.layer import read_text_layer
from layoutcli.text.page_content import Content

# PDFium is not thread-safe, even across documents.
PDFIUM = threading.RLock()
# PDFium keeps what it has parsed until the document closes, so a long one is reopened.
PAGES_PER_OPENING = 64
TRUNCATED = Notice(
    "truncated", "the PDF has no end marker: it may be cut short, and content may be missing"
)
XFA = Notice(
    "xfa_form", "this is an XFA form, which PDFium cannot draw: only its fallback page is read"
)

logging.getLogger("pypdfium2").addHandler(logging.NullHandler())  # XFA is reported as a warning


def _open(data: Path | bytes, password: str | None) -> pdfium.PdfDocument:
    # No password first: one that is meant for other files would fail a file that needs none.
    for attempt in dict.fromkeys((None, password)):
        secret = attempt.encode("utf-8", "surrogateescape") if attempt else None
        if isinstance(data, bytes):
            handle = raw.FPDF_LoadMemDocument64(data, len(data), secret)
        else:
            handle = raw.FPDF_LoadDocument(bytes(data), secret)
        if handle:
            document = pdfium.PdfDocument(handle)
            document.init_forms()  # before any page loads, or form values are not drawn
            ignore_binding(document)
            return document
        code = raw.FPDF_GetLastError()
        if code == raw.FPDF_ERR_SECURITY:
            raise InputError(
                "unsupported", "the PDF uses a kind of encryption that PDFium cannot open"
            )
        if code != raw.FPDF_ERR_PASSWORD:
            raise InputError("unreadable", "the PDF is damaged or truncated")
    raise InputError(
        "password", "wrong password" if password else "the PDF needs a password: give --password"
    )


class PdfPage:
    def __init__(self, source: "PdfSource", page: pdfium.PdfPage, index: int) -> None:
        self._source, self._page, self._index = source, page, index
        self.frame = Frame(page.get_bbox(), page.get_rotation())
        if not area(self.frame.user_box) > 0:
            raise InputError(
                "unreadable", "the page has no visible area: its CropBox lies outside its MediaBox"
            )
        self._annotation_kinds = annotation_kinds(page)
        self._is_annotated = bool(self._annotation_kinds & WITH_TEXT)
        if self._is_annotated:
            reset_substitute_fonts(afresh=True)

    def pixels(self, size: Size, window: Window | None = None) -> Pixels:
        check_pixels((window[2] - window[0], window[3] - window[1]) if window else size)
        return render(self._page, size, window)

    def content(self, ink: Ink) -> Content:
        source = self._source
        unit = user_unit(self._page.pdf, self._index) if USER_UNIT in source.names else 1.0
        kinds, frame = self._annotation_kinds, self.frame
        links = links_of(self._page, frame) if raw.FPDF_ANNOT_LINK in kinds else ()
        struck = strikeouts_of(self._page, frame) if raw.FPDF_ANNOT_STRIKEOUT in kinds else ()
        has_widgets = raw.FPDF_ANNOT_WIDGET in kinds
        widgets = widgets_of(source.dictionaries.page(self._index), frame) if has_widgets else ()
        fields = [
            (each.box, each.is_ticked) for each in widgets if each.kind in ("checkbox", "radio")
        ]
        with self._with_annotations() as page:
            objects = PageObjects(page, self.frame)
            images = objects.boxes_of(IMAGE)
            content = read_text_layer(
                objects, ink, images, LAYERS in source.names, source.dictionaries, self._index
            )
            bars = bars_of(objects)
            rules = drawn_rules(objects) if content.words else ()
        return replace(
            content,
            words=with_tick_boxes(content.words, fields),
            images=images,
            rules=without_edges_of(fields, rules),
            drawings=objects.boxes_of(PATH, SHADING),
            user_unit=unit,
            bars=bars,
            links=links,
            widgets=widgets,
            strikeouts=struck,
            warnings=source.warnings + content.warnings,
        )

    def _with_annotations(self) -> AbstractContextManager[pdfium.PdfPage]:
        if self._is_annotated:
            self._source.pages_left = 0  # the document is no longer as it was read
            if flatten(self._page, self.frame):
                reset_substitute_fonts()
                return closing(self._page.pdf[self._index])
        return nullcontext(self._page)


class PdfSource:
    unit = "pt"

    def __init__(self, data: Path | bytes, password: str | None, has_end_marker: bool) -> None:
        self._data, self._password = data, password
        self.pages_left = PAGES_PER_OPENING
        with PDFIUM:
            self._document = _open(data, password)
            self.page_count = len(self._document)
            dynamic = self._document.get_formtype() == raw.FORMTYPE_XFA_FULL
        self.dictionaries = Dictionaries(data, password, self.page_count)
        self.warnings = (TRUNCATED,) * (not has_end_marker) + (XFA,) * (
            dynamic or self._asks_for_xfa()
        )

    @cached_property
    def names(self) -> set[bytes]:
        return possible_names(self._data)

    def _asks_for_xfa(self) -> bool:
        """PDFium reports XFA only when the form's stream is there; a stub has just this key."""
        if self.page_count != 1:
            return False
        if isinstance(self._data, bytes):
            return b"/NeedsRendering true" in self._data[: 2**16]
        with self._data.open("rb") as file:
            return b"/NeedsRendering true" in file.read(2**16)

    @contextmanager
    def page(self, number: int) -> Iterator[PdfPage]:
        with PDFIUM:
            if self.pages_left <= 0:
                self._document.close()
                self._document = _open(self._data, self._password)
                self.pages_left = PAGES_PER_OPENING
            self.pages_left -= 1
            reset_substitute_fonts()
            try:
                with closing(self._document[number - 1]) as page:
                    yield PdfPage(self, page, number - 1)
            except pdfium.PdfiumError as error:
                raise InputError(
                    "unreadable", "the page is damaged or missing from the file"
                ) from error

    def bookmarks(self) -> tuple[Bookmark, ...]:
        with PDFIUM:
            return bookmarks_of(self._document)

    def close(self) -> None:
        self.dictionaries.close()
        with PDFIUM:
            self._document.close()
