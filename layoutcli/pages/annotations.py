"""Form values, stamps and typed notes, which join the text layer only once they are content."""

from collections.abc import Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.geometry import area
from layoutcli.pages.frame import Frame, as_boxes
from layoutcli.pages.tick_boxes import Field

WITH_TEXT = {raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP}
TO_TICK = {raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON}
UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


def _annotations(page: pdfium.PdfPage) -> Iterator[raw.FPDF_ANNOTATION]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        yield annotation
        raw.FPDFPage_CloseAnnot(annotation)


def has_written_annotations(page: pdfium.PdfPage) -> bool:
    return bool(set(map(raw.FPDFAnnot_GetSubtype, _annotations(page))) & WITH_TEXT)


def tick_fields(page: pdfium.PdfPage, frame: Frame) -> list[Field]:
    """The checkboxes and radio buttons of a form, as far as they are on the page."""
    if not (form := page.pdf.formenv):
        return []
    fields, rect = [], raw.FS_RECTF()
    for annotation in _annotations(page):
        if (
            raw.FPDFAnnot_GetFormFieldType(form, annotation) in TO_TICK
            and not raw.FPDFAnnot_GetFlags(annotation) & UNSEEN
            and raw.FPDFAnnot_GetRect(annotation, rect)
        ):
            place = frame.from_user([(rect.left, rect.bottom, rect.right, rect.top)])
            [box] = as_boxes(frame.clipped(place))
            if area(box):
                fields.append((box, bool(raw.FPDFAnnot_IsChecked(form, annotation))))
    return fields


def flatten(page: pdfium.PdfPage, frame: Frame) -> bool:
    """Changes the document. The page must be loaded again to show it."""
    for annotation in _annotations(page):
        flags = raw.FPDFAnnot_GetFlags(annotation)
        if flags & raw.FPDF_ANNOT_FLAG_NOVIEW:  # only for print, but flattening would show it
            raw.FPDFAnnot_SetFlags(annotation, flags | raw.FPDF_ANNOT_FLAG_HIDDEN)
    page.set_mediabox(*frame.user_box)  # flattening misses inherited boxes
    page.set_cropbox(*frame.user_box)
    return bool(raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS)
