"""PDF documents and their pages."""

import ctypes
import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.arrays import Pixels
from layoutcli.errors import InputError
from layoutcli.geometry import Box, Size, area
from layoutcli.inputs.limits import check_pixels
from layoutcli.pages.annotations import (
    WITHOUT_CONTENT,
    Appearances,
    Hyperlink,
    Widget,
    annotation_kinds,
    appearances_of,
    flatten_alone,
    links_of,
    strikeouts_of,
    widgets_of,
)
from layoutcli.pages.bookmarks import bookmarks_of
from layoutcli.pages.dictionaries import LAYER, Dictionaries, PdfObject
from layoutcli.pages.font_cache import FontCache
from layoutcli.pages.frame import Frame
from layoutcli.pages.objects import PageObjects
from layoutcli.pages.render import Window, render
from layoutcli.pages.substitute_fonts import reset_substitute_fonts
from layoutcli.results.structure import Bookmark
from layoutcli.results.types import Notice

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

_BOUND_ON_THE_LEFT = b"""%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R/ViewerPreferences<</Direction/L2R>>>>endobj
2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj
3 0 obj<</Type/Page/Parent 2 0 R>>endobj
trailer<</Root 1 0 R>>"""


class _Document(pdfium.PdfDocument):  # type: ignore[misc]
    def get_formtype(self) -> int:
        """Never none, or widgets would not be drawn in a file that has lost its /AcroForm."""
        return int(super().get_formtype() or raw.FORMTYPE_ACRO_FORM)


def _ignore_binding(document: pdfium.PdfDocument) -> None:
    """Keeps PDFium from reversing the spaces and punctuation of a book that is bound on the right.

    It would make "( young ,) stand" of "(young), stand". It sets a document's preferences only by
    copying another's.
    """
    direction = ctypes.create_string_buffer(len(b"R2L") + 1)
    raw.FPDF_VIEWERREF_GetName(document, b"Direction", direction, len(direction))
    if direction.value == b"R2L":
        with closing(pdfium.PdfDocument(_BOUND_ON_THE_LEFT)) as plain:
            raw.FPDF_CopyViewerPreferences(document, plain)


def _open(data: Path | bytes, password: str | None) -> pdfium.PdfDocument:
    # No password first: one that is meant for other files would fail a file that needs none.
    for attempt in dict.fromkeys((None, password)):
        secret = attempt.encode("utf-8", "surrogateescape") if attempt else None
        if isinstance(data, bytes):
            handle = raw.FPDF_LoadMemDocument64(data, len(data), secret)
        else:
            handle = raw.FPDF_LoadDocument(bytes(data), secret)
        if handle:
            document = _Document(handle)
            document.init_forms()  # before any page loads, or form values are not drawn
            _ignore_binding(document)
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
    """An open page. What its annotations draw is not among its `objects`."""

    def __init__(
        self, source: "PdfSource", page: pdfium.PdfPage, index: int, fonts: FontCache
    ) -> None:
        self._source, self._index, self.pdfium, self.fonts = source, index, page, fonts
        self.frame = Frame(page.get_bbox(), page.get_rotation())
        self.is_flattened = False  # it is a copy that has the annotations for its content
        if not area(self.frame.user_box) > 0:
            raise InputError(
                "unreadable", "the page has no visible area: its CropBox lies outside its MediaBox"
            )
        self._annotation_kinds = annotation_kinds(page)
        if self._annotation_kinds - WITHOUT_CONTENT:
            reset_substitute_fonts(afresh=True)

    def pixels(self, size: Size, window: Window | None = None) -> Pixels:
        check_pixels((window[2] - window[0], window[3] - window[1]) if window else size)
        return render(self.pdfium, size, window)

    @cached_property
    def objects(self) -> PageObjects:
        return PageObjects(self.pdfium, self.frame)

    @cached_property
    def appearances(self) -> Appearances:
        has_any = self._annotation_kinds - WITHOUT_CONTENT
        return appearances_of(self.pdfium, self.frame) if has_any else Appearances()

    @property
    def user_unit(self) -> float:
        return self._source.dictionaries.user_unit(self._index)

    @property
    def may_have_layers(self) -> bool:
        return LAYER in self._source.dictionaries.possible_names

    @property
    def warnings(self) -> tuple[Notice, ...]:
        return self._source.warnings

    def dictionary(self) -> PdfObject:
        return self._source.dictionaries.page(self._index)

    def label(self) -> str:
        """Empty if it has none, or one that is not valid UTF-16."""
        with suppress(UnicodeDecodeError):
            return str(self.pdfium.pdf.get_page_label(self._index)).strip()
        return ""

    def links(self) -> tuple[Hyperlink, ...]:
        has_any = raw.FPDF_ANNOT_LINK in self._annotation_kinds
        return links_of(self.pdfium, self.frame) if has_any else ()

    def strikeouts(self) -> tuple[Box, ...]:
        has_any = raw.FPDF_ANNOT_STRIKEOUT in self._annotation_kinds
        return strikeouts_of(self.pdfium, self.frame) if has_any else ()

    def widgets(self) -> tuple[Widget, ...]:
        has_any = raw.FPDF_ANNOT_WIDGET in self._annotation_kinds
        return widgets_of(self.dictionary(), self.frame) if has_any else ()

    @contextmanager
    def flattened_annotations(self) -> Iterator["PdfPage"]:
        """A page whose content is this one's annotations: PDFium reads no other text.

        Flattening damages a page's own content, so it is done in another opening of the file.
        """
        with closing(self._source.open()) as document, closing(FontCache(document)) as fonts:
            with closing(document[self._index]) as page:
                flatten_alone(page, self.frame)
            reset_substitute_fonts(afresh=True)
            with closing(document[self._index]) as page:
                for form in page.get_objects(max_depth=1):  # content may have left its matrix set
                    form.set_matrix(pdfium.PdfMatrix())
                flat = PdfPage(self._source, page, self._index, fonts)
                flat.is_flattened = True
                yield flat


class PdfSource:
    unit = "pt"

    def __init__(self, data: Path | bytes, password: str | None, has_end_marker: bool) -> None:
        self._data, self._password = data, password
        self._pages_left = PAGES_PER_OPENING
        with PDFIUM:
            self._document = self.open()
            self._fonts = FontCache(self._document)
            self.page_count = len(self._document)
            dynamic = self._document.get_formtype() == raw.FORMTYPE_XFA_FULL
        self.dictionaries = Dictionaries(data, password, self.page_count)
        self._has_end_marker, self._is_xfa = has_end_marker, dynamic

    def open(self) -> pdfium.PdfDocument:
        return _open(self._data, self._password)

    @cached_property
    def warnings(self) -> tuple[Notice, ...]:
        # PDFium reports XFA only when the form's stream is there.
        is_xfa = self._is_xfa or (self.page_count == 1 and self.dictionaries.needs_xfa)
        found = (TRUNCATED, not self._has_end_marker), (XFA, is_xfa)
        return tuple(notice for notice, applies in found if applies)

    @contextmanager
    def page(self, number: int) -> Iterator[PdfPage]:
        with PDFIUM:
            if self._pages_left <= 0:
                self._fonts.close()
                self._document.close()
                self._document = self.open()
                self._fonts = FontCache(self._document)
                self._pages_left = PAGES_PER_OPENING
            self._pages_left -= 1
            reset_substitute_fonts()
            try:
                with closing(self._document[number - 1]) as page:
                    yield PdfPage(self, page, number - 1, self._fonts)
            except pdfium.PdfiumError as error:
                raise InputError(
                    "unreadable", "the page is damaged or missing from the file"
                ) from error
            finally:
                self._fonts.end_page()

    def bookmarks(self) -> tuple[Bookmark, ...]:
        with PDFIUM:
            return bookmarks_of(self._document)

    def close(self) -> None:
        self.dictionaries.close()
        with PDFIUM:
            self._fonts.close()
            self._document.close()
