"""The dictionaries of a PDF, through pikepdf, for what PDFium has no call to tell.

Importing pikepdf takes as long as several pages, so the file is opened only when a page first asks.
"""

import io
import re
import zlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

if TYPE_CHECKING:
    import pikepdf

PdfObject = Any  # a dictionary, array, stream, name or number: a file may put any in any place
DEEPEST = 64  # of a chain of parents, which a damaged file may close to a ring

# Rare names that would otherwise have to be looked up for every page of every file.
USER_UNIT, LAYER, XFA_STUB = b"/UserUnit", b"/OCG", b"/NeedsRendering"
RARE_NAMES = frozenset({USER_UNIT, LAYER, XFA_STUB})
OBJECT_STREAM = b"/ObjStm"
CHUNK = 2**20  # bytes that are searched at a time
STREAM_HEAD = 1024  # bytes from an object stream's type to its data, at most
_WANTED = re.compile(b"|".join([*RARE_NAMES, OBJECT_STREAM]))
_STREAM_START = re.compile(rb"stream\r?\n")


def entry(holder: PdfObject, *keys: str) -> PdfObject:
    """The value at the end of these keys, or None if one is missing or has no dictionary."""
    for key in keys:
        if not is_dictionary(holder):
            return None
        holder = holder.get(key)
    return holder


def is_dictionary(value: PdfObject) -> bool:
    import pikepdf

    return isinstance(value, (pikepdf.Dictionary, pikepdf.Stream))


def members(holder: PdfObject) -> list[PdfObject]:
    """The items of an array or the values of a dictionary. Anything else has none."""
    import pikepdf

    if isinstance(holder, pikepdf.Dictionary):
        return list(holder.values())
    return list(holder) if isinstance(holder, pikepdf.Array) else []


def inherited(holder: PdfObject, key: str) -> PdfObject:
    """The value in a page or a form's field, or else in the nearest parent that has one."""
    values = (entry(each, key) for each in with_parents(holder))
    return next((value for value in values if value is not None), None)


def with_parents(holder: PdfObject) -> Iterator[PdfObject]:
    for _ in range(DEEPEST):
        if holder is None:
            return
        yield holder
        holder = entry(holder, "/Parent")


def data_of(stream: PdfObject) -> bytes:
    """A stream's decoded bytes: none if it is no stream, or is damaged."""
    import pikepdf

    try:
        return stream.read_bytes() if isinstance(stream, pikepdf.Stream) else b""
    except (pikepdf.PdfError, pikepdf.DataDecodingError):
        return b""


def text_of(value: PdfObject) -> str:
    """A string's text, or a name without its slash."""
    import pikepdf

    if isinstance(value, pikepdf.Name):
        return bytes(value)[1:].decode("utf-8", "replace")
    if isinstance(value, pikepdf.Stream):
        value = pikepdf.String(data_of(value))
    try:
        return str(value) if isinstance(value, pikepdf.String) else ""
    except UnicodeDecodeError:
        return bytes(value).decode("utf-8", "replace")


def number_of(value: PdfObject, default: float = 0.0) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, NotImplementedError):
        return default


def resources_of(page: PdfObject) -> Iterator[PdfObject]:
    """The page's resource dictionary, and those of its forms and its annotations' appearances."""
    appearances = [entry(each, "/AP", "/N") for each in members(entry(page, "/Annots"))]
    states = [state for each in appearances for state in members(each)]
    waiting = [entry(each, "/Resources") for each in (*appearances, *states)]
    waiting.append(inherited(page, "/Resources"))
    seen = set()
    while waiting:
        if (resources := waiting.pop()) is None:
            continue
        yield resources
        for form in filter(is_dictionary, members(entry(resources, "/XObject"))):
            if form.objgen not in seen:
                seen.add(form.objgen)
                waiting.append(entry(form, "/Resources"))


def _names_in_object_stream(file: BinaryIO, offset: int) -> frozenset[bytes]:
    file.seek(offset)
    start = _STREAM_START.search(file.read(STREAM_HEAD))
    if start is None:
        return RARE_NAMES
    file.seek(offset + start.end())
    inflater = zlib.decompressobj()
    try:
        objects = inflater.decompress(file.read(CHUNK // 8), 8 * CHUNK)
    except zlib.error:  # encrypted, or packed in another way
        return RARE_NAMES
    return frozenset(name for name in RARE_NAMES if name in objects or not inflater.eof)


def possible_names(data: Path | bytes) -> set[bytes]:
    """Those of `RARE_NAMES` that the file's bytes do not rule out.

    It only spares nearly every run the import of pikepdf: no value is taken from the bytes.
    """
    names, offset, overlap = set[bytes](), 0, max(map(len, RARE_NAMES))
    with io.BytesIO(data) if isinstance(data, bytes) else data.open("rb") as file:
        while names != RARE_NAMES and (chunk := file.read(CHUNK + overlap)):
            for found in _WANTED.finditer(chunk):
                if found[0] == OBJECT_STREAM:
                    names |= _names_in_object_stream(file, offset + found.end())
                else:
                    names.add(found[0])
            offset = file.seek(offset + CHUNK)
    return names


class Dictionaries:
    """Gives None for a damaged file that only PDFium opens, or whose pages it counts otherwise."""

    def __init__(self, data: Path | bytes, password: str | None, page_count: int) -> None:
        self._data, self._password, self._page_count = data, password, page_count

    @cached_property
    def _pdf(self) -> "pikepdf.Pdf | None":
        import pikepdf

        for password in dict.fromkeys(("", self._password or "")):
            file = io.BytesIO(self._data) if isinstance(self._data, bytes) else self._data
            try:
                secret = password.encode("utf-8", "surrogateescape")
                pdf = pikepdf.open(file, password=secret, inherit_page_attributes=False)
                if len(pdf.pages) == self._page_count:
                    return pdf
                pdf.close()
            except (pikepdf.PasswordError, pikepdf.PdfError, OSError, RuntimeError, ValueError):
                continue
        return None

    @cached_property
    def possible_names(self) -> set[bytes]:
        return possible_names(self._data)

    @property
    def catalog(self) -> PdfObject:
        return None if self._pdf is None else entry(self._pdf.trailer, "/Root")

    def page(self, index: int) -> PdfObject:
        return None if self._pdf is None else self._pdf.pages[index].obj

    def user_unit(self, index: int) -> float:
        """How many points one unit of this page is."""
        if USER_UNIT not in self.possible_names:
            return 1.0
        unit = number_of(entry(self.page(index), "/UserUnit"))
        return unit if unit > 0 else 1.0

    @property
    def needs_xfa(self) -> bool:
        """Whether its pages only stand in for a form that a viewer is to lay out."""
        return XFA_STUB in self.possible_names and entry(self.catalog, "/NeedsRendering") is True

    def close(self) -> None:
        if (pdf := self.__dict__.pop("_pdf", None)) is not None:
            pdf.close()
