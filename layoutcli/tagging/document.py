"""The recipe for a tagged PDF: make the tree, fill it page by page, describe the file, verify it."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

import pikepdf

from layoutcli.errors import InputError, first_line
from layoutcli.geometry import grown, share_inside
from layoutcli.pages.dictionaries import entry, text_of
from layoutcli.pages.frame import Frame
from layoutcli.pages.source import Source, open_source
from layoutcli.results.types import WORDS_MISSING, Document, Notice, Page
from layoutcli.tagging.annotations import Annotator, PageAnnotation, annotations_of
from layoutcli.tagging.catalog import describe
from layoutcli.tagging.drawing import Paints, Sketch, Sketcher, paints_of
from layoutcli.tagging.elements import Mark, PageSlots
from layoutcli.tagging.filling import fill
from layoutcli.tagging.marking import MarkedStream, PageMarker, Tools
from layoutcli.tagging.operations import operations_of
from layoutcli.tagging.refusals import open_for_tagging
from layoutcli.tagging.request import WHOLE_FILE, TaggedPdf, TagOptions, ToDo
from layoutcli.tagging.spaces import Spacer, program_of
from layoutcli.tagging.structure_tree import remove_tags, write_tree
from layoutcli.tagging.text_layer import InvisibleFont
from layoutcli.tagging.tree import Tree
from layoutcli.tagging.verifying import DrawsOtherwiseError, verified

PAGES_AT_ONCE = 8
MERGED = Notice("merged", "parts of a line share one tag, as it draws otherwise when it is cut")


@dataclass(frozen=True)
class _ReadPage:
    result: Page
    frame: Frame
    annotations: list[PageAnnotation]
    sketch: Sketch
    added: int  # invisible glyphs


def _read(result: Page, frame: Frame, tools: Tools, sketcher: Sketcher) -> _ReadPage:
    pdf = tools.pdf
    page = pdf.pages[result.page - 1]
    if not isinstance(entry(page.obj, "/Resources"), pikepdf.Dictionary):
        page.obj.Resources = pikepdf.Dictionary()
    annotations = annotations_of(pdf, page.obj, frame)
    # What a widget shows changes when the form is filled in.
    widgets = [grown(each.box, 2) for each in annotations if each.subtype == "Widget"]
    words = [
        (text, baseline, size)
        for text, baseline, size in result.unwritten
        if not any(share_inside(grown(baseline[:2] * 2, 0.1), box) for box in widgets)
    ]
    layer = tools.font.layer(words, frame, page.obj.Resources) if words else b""
    try:
        sketch = Sketch(sketcher, page, operations_of(pdf.make_stream(layer), None))
    except (pikepdf.PdfError, pikepdf.DataDecodingError) as error:
        cause = f"page {result.page}: the content is too damaged to tag: {first_line(error)}"
        raise InputError("unreadable", cause) from error
    return _ReadPage(result, frame, annotations, sketch, sum(len(text) for text, _, _ in words))


def _tag_page(
    page: _ReadPage, paints: Paints, slots: PageSlots, tools: Tools
) -> tuple[list[MarkedStream], list[Notice]]:
    """Gives the streams that have cuts, and what is left to do."""
    result, drawing = page.result, page.sketch.drawing
    filling = fill(result, slots, paints, page.added)
    annotator = Annotator(result, slots, filling)
    to_do = annotator.add(page.annotations)
    marker = PageMarker(tools, annotator.marks(), filling.spaced, paints.boxes)
    stand_ins = []
    for area in slots.areas:
        if not area.slot.kids:
            area.slot.kids.append(mark := Mark(area.slot.role.encode(), result.page))
            stand_ins.append((mark, tools.font.stand_in(area.box, page.frame, drawing.resources)))
    marker.write(drawing, stand_ins)
    if filling.stray_images:
        to_do.append(Notice("stray_image", "an image is in no figure, and is marked as decoration"))
    if filling.has_lost_text or any(warning.code in WORDS_MISSING for warning in result.warnings):
        to_do.append(Notice("no_text", "some text could not be read, and is not tagged"))
    return marker.streams, to_do


def _fonts_not_embedded(sketches: Sequence[Sketch]) -> Iterator[str]:
    for font in (font.dictionary for sketch in sketches for font in sketch.shown_fonts):
        if entry(font, "/CharProcs") is None and program_of(font) is None:
            yield text_of(entry(font, "/BaseFont")) or "without a name"


def _frames(source: Source) -> dict[int, Frame]:
    frames = {}
    for number in range(1, source.page_count + 1):
        with source.page(number) as page:
            frames[number] = page.frame
    return frames


def _tagged(
    tools: Tools, source: Source, document: Document, options: TagOptions, password: str | None
) -> TaggedPdf:
    pdf, frames = tools.pdf, _frames(source)
    tree, sketcher = Tree(document, frames), Sketcher(pdf)
    to_do: list[ToDo] = list(tree.to_do)
    with_cuts, missing_fonts = {}, set[str]()
    for start in range(0, len(document.pages), PAGES_AT_ONCE):
        results = document.pages[start : start + PAGES_AT_ONCE]
        pages = [_read(result, frames[result.page], tools, sketcher) for result in results]
        sketches = [page.sketch for page in pages]
        missing_fonts.update(_fonts_not_embedded(sketches))
        for page, paints in zip(pages, paints_of(sketches, [p.frame for p in pages]), strict=True):
            number = page.result.page
            with_cuts[number], lacks = _tag_page(page, paints, tree.pages[number], tools)
            to_do += [(number, lack) for lack in lacks]
    write_tree(pdf, tree.root)
    lacks = describe(pdf, options, document.source, tree.blocks, tree.regions, frames)
    if missing_fonts:
        names = ", ".join(sorted(missing_fonts))
        lacks.append(Notice("font", f"PDF/UA needs these fonts to be embedded: {names}"))
    data = verified(pdf, source, password, with_cuts)
    for number, streams in with_cuts.items():
        if any(cut.merges for stream in streams for cut in stream.cuts):
            to_do.append((number, MERGED))
    to_do += [(WHOLE_FILE, lack) for lack in lacks]
    return TaggedPdf(data, tuple(sorted(dict.fromkeys(to_do), key=lambda each: each[0])))


def tag_pdf(
    data: bytes, document: Document, options: TagOptions, password: str | None = None
) -> TaggedPdf:
    """A copy of the file with the tags of `document`, a fresh result with text for all its pages.

    Raises InputError for a file that is refused, or that would not draw as it did.
    """
    words = [text for page in document.pages for text, _, _ in page.unwritten]
    may_change_fonts = True
    while True:
        with (
            open_for_tagging(data, password, options.replace_tags) as pdf,
            closing(open_source(data, password)) as source,
        ):
            if len(pdf.pages) != source.page_count:
                raise InputError("unreadable", "the PDF is too damaged to tag: pages are missing")
            remove_tags(pdf)
            spacer = Spacer(pdf) if may_change_fonts else None
            try:
                tools = Tools(pdf, InvisibleFont(pdf, words), spacer)
                return _tagged(tools, source, document, options, password)
            except DrawsOtherwiseError as error:
                if not (spacer and spacer.has_changed_fonts):
                    cause = f"page {error.page} would not draw as before, so nothing is written"
                    raise InputError("unsupported", cause) from None
                may_change_fonts = False
