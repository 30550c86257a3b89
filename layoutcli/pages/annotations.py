"""A page's annotations: links, the widgets of a form, strike-outs, and those that draw text."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.geometry import Box, area
from layoutcli.pages.dictionaries import (
    PdfObject,
    entry,
    inherited,
    is_dictionary,
    members,
    number_of,
    text_of,
    with_parents,
)
from layoutcli.pages.frame import Frame, as_boxes
from layoutcli.pages.render import render

# These draw no text and hide none, but for an icon that a reader can move.
WITHOUT_CONTENT = {
    raw.FPDF_ANNOT_LINK,
    raw.FPDF_ANNOT_POPUP,
    raw.FPDF_ANNOT_TEXT,
    raw.FPDF_ANNOT_FILEATTACHMENT,
    raw.FPDF_ANNOT_UNDERLINE,
    raw.FPDF_ANNOT_SQUIGGLY,
    raw.FPDF_ANNOT_STRIKEOUT,
}
UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
SCHEMES = {"http", "https", "ftp", "mailto", "tel"}  # others run programs or open local files
FIELD_KINDS = {"Tx": "text", "Ch": "choice", "Sig": "signature", "Btn": "checkbox"}
PASSWORD_FLAG, RADIO_FLAG, PUSH_BUTTON_FLAG = 1 << 13, 1 << 15, 1 << 16  # of a field
OFF = "Off"


@dataclass(frozen=True)
class Hyperlink:
    box: Box
    target: str  # a web or mail address, or `#page=3&top=0.25` for a place in this file


@dataclass(frozen=True)
class Widget:
    """A field of a form, as far as it is on this page."""

    box: Box
    kind: str  # text, choice, checkbox, radio, button or signature
    name: str  # with its parents' before it: `address.town`
    tooltip: str
    value: str  # empty for a password; for a box, the name of its state if it is ticked
    is_ticked: bool


@dataclass(frozen=True)
class Appearances:
    """What a page's annotations draw."""

    covers: tuple[Box, ...] = ()  # where one paints what may hide the page's own text
    have_text: bool = False


def _annotations(page: pdfium.PdfPage) -> Iterator[raw.FPDF_ANNOTATION]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        yield annotation
        raw.FPDFPage_CloseAnnot(annotation)


def _shown(page: pdfium.PdfPage, subtype: int) -> Iterator[raw.FPDF_ANNOTATION]:
    for annotation in _annotations(page):
        is_wanted = raw.FPDFAnnot_GetSubtype(annotation) == subtype
        if is_wanted and not raw.FPDFAnnot_GetFlags(annotation) & UNSEEN:
            yield annotation


def annotation_kinds(page: pdfium.PdfPage) -> set[int]:
    return set(map(raw.FPDFAnnot_GetSubtype, _annotations(page)))


def _on_page(corners: list[float], frame: Frame) -> Box | None:
    """The displayed box around points of user space, given as x, y, x, y and so on."""
    xs, ys = corners[::2], corners[1::2]
    [box] = as_boxes(frame.clipped(frame.from_user([(min(xs), min(ys), max(xs), max(ys))])))
    return box if area(box) else None


def _boxes(annotation: raw.FPDF_ANNOTATION, frame: Frame) -> list[Box]:
    """One for each line that it marks, or else its rectangle."""
    quad, rect, boxes = raw.FS_QUADPOINTSF(), raw.FS_RECTF(), []
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        if raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad):
            corners = [quad.x1, quad.y1, quad.x2, quad.y2, quad.x3, quad.y3, quad.x4, quad.y4]
            boxes.append(_on_page(corners, frame))
    if not any(boxes) and raw.FPDFAnnot_GetRect(annotation, rect):
        boxes.append(_on_page([rect.left, rect.bottom, rect.right, rect.top], frame))
    return [box for box in boxes if box]


def appearances_of(page: pdfium.PdfPage, frame: Frame) -> Appearances:
    """Call it once the page has been drawn, when PDFium has made those that the file lacks."""
    covers, have_text = [], False
    for annotation in _annotations(page):
        is_unseen = raw.FPDFAnnot_GetFlags(annotation) & UNSEEN
        if is_unseen or raw.FPDFAnnot_GetSubtype(annotation) in WITHOUT_CONTENT:
            continue
        count = raw.FPDFAnnot_GetObjectCount(annotation)
        drawn = (raw.FPDFAnnot_GetObject(annotation, index) for index in range(count))
        kinds = set(map(raw.FPDFPageObj_GetType, drawn))
        have_text |= bool(kinds & {raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_FORM})
        if kinds - {raw.FPDF_PAGEOBJ_TEXT}:
            covers += _boxes(annotation, frame)
    return Appearances(tuple(covers), have_text)


def strikeouts_of(page: pdfium.PdfPage, frame: Frame) -> tuple[Box, ...]:
    marks = _shown(page, raw.FPDF_ANNOT_STRIKEOUT)
    return tuple(box for mark in marks for box in _boxes(mark, frame))


def _address(document: pdfium.PdfDocument, action: raw.FPDF_ACTION) -> str | None:
    size = raw.FPDFAction_GetURIPath(document, action, None, 0)
    buffer = ctypes.create_string_buffer(size + 1)
    raw.FPDFAction_GetURIPath(document, action, buffer, size)
    address = buffer.value.decode("utf-8", "replace").strip()
    if address.startswith("www."):
        address = f"http://{address}"
    try:
        return address if urlsplit(address).scheme in SCHEMES and address.isprintable() else None
    except ValueError:
        return None


def _height_in_user_space(destination: raw.FPDF_DEST) -> float | None:
    has_x, has_y, has_zoom = (ctypes.c_int() for _ in range(3))
    x, y, zoom = (ctypes.c_float() for _ in range(3))
    if raw.FPDFDest_GetLocationInPage(destination, has_x, has_y, has_zoom, x, y, zoom):
        return y.value if has_y.value else None
    count, values = ctypes.c_ulong(), (ctypes.c_float * 4)()
    view = raw.FPDFDest_GetView(destination, count, values)
    tops = {raw.PDFDEST_VIEW_FITH: 0, raw.PDFDEST_VIEW_FITBH: 0, raw.PDFDEST_VIEW_FITR: 3}
    return float(values[tops[view]]) if view in tops and count.value > tops[view] else None


def _place(document: pdfium.PdfDocument, destination: raw.FPDF_DEST, frame: Frame) -> str | None:
    """Loading the other page would parse it, so if it has this page's size it has its frame."""
    index, size = raw.FPDFDest_GetDestPageIndex(document, destination), raw.FS_SIZEF()
    if not raw.FPDF_GetPageSizeByIndexF(document, index, size) or not size.height > 0:
        return None
    y = _height_in_user_space(destination)
    if y is None or frame.rotation:
        return f"#page={index + 1}"
    _, _, _, top = frame.user_box
    is_alike = round(size.height) == round(frame.size[1])
    down = ((top if is_alike else size.height) - y) / size.height
    return f"#page={index + 1}&top={round(min(1, max(0, down)), 3):g}"


def _target(document: pdfium.PdfDocument, link: raw.FPDF_LINK, frame: Frame) -> str | None:
    action = raw.FPDFLink_GetAction(link)
    kind = raw.FPDFAction_GetType(action) if action else raw.PDFACTION_GOTO
    if kind == raw.PDFACTION_URI:
        return _address(document, action)
    destination = kind == raw.PDFACTION_GOTO and raw.FPDFLink_GetDest(document, link)
    return _place(document, destination, frame) if destination else None


def links_of(page: pdfium.PdfPage, frame: Frame) -> tuple[Hyperlink, ...]:
    links = []
    for annotation in _shown(page, raw.FPDF_ANNOT_LINK):
        if target := _target(page.pdf, raw.FPDFAnnot_GetLink(annotation), frame):
            links += [Hyperlink(box, target) for box in _boxes(annotation, frame)]
    return tuple(links)


def _field_kind(widget: PdfObject, flags: int) -> str | None:
    kind = FIELD_KINDS.get(text_of(inherited(widget, "/FT")))
    if kind == "checkbox" and flags & PUSH_BUTTON_FLAG:
        return "button"
    return "radio" if kind == "checkbox" and flags & RADIO_FLAG else kind


def _ticked_state(widget: PdfObject, kind: str) -> str:
    """The name of its state, or empty if it is off. What is drawn decides, and else the value."""
    value, shown = text_of(inherited(widget, "/V")), text_of(entry(widget, "/AS"))
    appearances = entry(widget, "/AP", "/N")
    states = set(appearances.keys()) if members(appearances) else set()
    if states:
        state = shown or (value if f"/{value}" in states else OFF)
    elif kind == "radio" or (entry(widget, "/V") is None and entry(widget, "/T") is None):
        # The value is that of the whole group, and does not say which button it means.
        is_alone = len(members(entry(widget, "/Parent", "/Kids"))) <= 1
        state = shown or (value if is_alone else OFF)
    else:
        state = value or shown
    return "" if state == OFF else state


def _widget(widget: PdfObject, frame: Frame) -> Widget | None:
    flags = int(number_of(inherited(widget, "/Ff")))
    kind, corners = (
        _field_kind(widget, flags),
        list(map(number_of, members(entry(widget, "/Rect")))),
    )
    if not kind or len(corners) != 4 or not (box := _on_page(corners, frame)):
        return None
    names = [text_of(entry(field, "/T")) for field in with_parents(widget)]
    name, tooltip = ".".join(filter(None, reversed(names))), text_of(inherited(widget, "/TU"))
    if kind in ("checkbox", "radio"):
        state = _ticked_state(widget, kind)
        return Widget(box, kind, name, tooltip, state, is_ticked=bool(state))
    value = None if kind == "text" and flags & PASSWORD_FLAG else inherited(widget, "/V")
    text = text_of(value) if is_dictionary(value) else ", ".join(map(text_of, members(value)))
    return Widget(box, kind, name, tooltip, text or text_of(value), is_ticked=False)


def widgets_of(page: PdfObject, frame: Frame) -> tuple[Widget, ...]:
    """From the page's dictionary: PDFium knows only the fields that an /AcroForm lists."""
    widgets = (
        _widget(annotation, frame)
        for annotation in members(entry(page, "/Annots"))
        if text_of(entry(annotation, "/Subtype")) == "Widget"
        and not int(number_of(entry(annotation, "/F"))) & UNSEEN
    )
    return tuple(filter(None, widgets))


def flatten_alone(page: pdfium.PdfPage, frame: Frame) -> None:
    """Makes the annotations the page's only content. It must be loaded again to show that."""
    for _ in range(raw.FPDFPage_CountObjects(page)):
        if raw.FPDFPage_RemoveObject(page, first := raw.FPDFPage_GetObject(page, 0)):
            raw.FPDFPageObj_Destroy(first)
    raw.FPDFPage_GenerateContent(page)
    render(page, (1, 1))  # makes the appearances that the file lacks
    for annotation in _annotations(page):
        # Flattening shows what is only for print, and hides by a flag that viewers pass over.
        flags, kind = raw.FPDFAnnot_GetFlags(annotation), raw.FPDFAnnot_GetSubtype(annotation)
        is_unknown = kind == raw.FPDF_ANNOT_UNKNOWN and flags & raw.FPDF_ANNOT_FLAG_INVISIBLE
        is_hidden = flags & UNSEEN or is_unknown or kind in WITHOUT_CONTENT
        raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN if is_hidden else 0)
    page.set_mediabox(*frame.user_box)  # flattening misses inherited boxes
    page.set_cropbox(*frame.user_box)
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
