"""Reads a PDF page's visible words, and judges what kind of text layer it has."""

import dataclasses

import numpy as np
import pypdfium2.raw as raw
from msgspec.structs import replace

from layoutcli.arrays import Array
from layoutcli.geometry import Box
from layoutcli.pages.annotations import links_of, strikeouts_of, widgets_of
from layoutcli.pages.dictionaries import LAYER, Dictionaries
from layoutcli.pages.ink import Ink
from layoutcli.pages.objects import IMAGE, PATH, SHADING, TEXT, PageObjects
from layoutcli.pages.paths import bars_of
from layoutcli.pages.pdf import PdfPage
from layoutcli.pages.render_diff import shares_covered
from layoutcli.pages.rules import drawn_rules
from layoutcli.pages.source import SourcePage
from layoutcli.results.types import Notice
from layoutcli.text.accents import with_marks_joined
from layoutcli.text.assembly import WordRows
from layoutcli.text.characters import (
    lacking_font,
    read_glyphs,
    text_page_of,
    widen_blank_objects,
)
from layoutcli.text.fonts import Font
from layoutcli.text.glyphs import CLUSTERED, RIGHT_TO_LEFT, Glyphs, changes, groups_of
from layoutcli.text.overprint import watermarked, without_copies
from layoutcli.text.page_content import Content
from layoutcli.text.scripts import EARLY_VOWEL, cleaned, is_garbage
from layoutcli.text.spaces import Spaces
from layoutcli.text.superscripts import write_scripts
from layoutcli.text.vertical import stand_columns
from layoutcli.text.visibility import Visibility
from layoutcli.text.word_breaks import widen_clusters, word_breaks
from layoutcli.text.words import PageGlyphs, Word

ON_IMAGE = 0.5  # share of an OCR layer's word


def _as_they_stand(glyphs: Glyphs) -> Glyphs:
    """PDFium reorders a line with right-to-left letters, often wrongly. Here it runs from the left."""
    if not glyphs.has(RIGHT_TO_LEFT):
        return glyphs
    place = np.where(glyphs.in_right_to_left_line(), glyphs.left + glyphs.right, 0)
    return glyphs.take(np.lexsort((place, groups_of(glyphs.line_ends()))))


def _spans(read: Glyphs, spaces: Spaces, objects: PageObjects, visibility: Visibility) -> WordRows:
    """From characters as PDFium gives them to the stretches that are words."""
    read.bold |= visibility.outlined[read.row]
    glyphs = read.copy()
    widen_clusters(glyphs, objects)
    glyphs = with_marks_joined(without_copies(glyphs, visibility.colours), read)
    is_watermark = watermarked(glyphs)
    if is_watermark.any():  # PDFium may have sorted it into a line that it crosses
        order = np.argsort(np.where(is_watermark, glyphs.row, -1), kind="stable")
        glyphs, is_watermark = glyphs.take(order), is_watermark[order]
    stand_columns(glyphs, spaces)
    glyphs = _as_they_stand(glyphs)
    breaks, gaps = word_breaks(glyphs, spaces)
    is_unpainted = visibility.unpainted[glyphs.row]  # an OCR layer's sizes are only guesses
    is_script = write_scripts(glyphs, gaps, breaks, is_unpainted | is_watermark)
    breaks |= changes(is_watermark) | changes(is_unpainted)
    return WordRows(glyphs, breaks, is_script, is_watermark)


def _seen(
    spans: WordRows, visibility: Visibility, lacking: Array, images: tuple[Box, ...]
) -> Array:
    rows = spans.glyphs.row[spans.typical]
    unpainted = visibility.unpainted[rows]
    seen = visibility.shows(spans.boxes, rows)
    if lacking.any():
        seen |= spans.any_of(lacking)
    if unpainted.any():  # only an OCR layer's words stand for something that can be seen
        seen[unpainted] &= (
            shares_covered(spans.boxes[unpainted], np.reshape(images, (-1, 4))) > ON_IMAGE
        )
    return seen


def _missing_fonts(fonts: list[Font], numbers: Array) -> tuple[Notice, ...]:
    return tuple(
        Notice("missing_font", f"the font {name} is not embedded: its text may be drawn blank")
        for name in sorted({fonts[number].name for number in set(numbers.tolist())})
    )


def _in_spoken_order(words: list[Word]) -> list[Word]:
    """No word begins with a vowel sign. If one does, the file has them in the order of drawing."""
    if not any(EARLY_VOWEL.match(word.text) for word in words):
        return words
    return [replace(word, text=cleaned(EARLY_VOWEL.sub(r"\2\1", word.text))) for word in words]


def read_text_layer(
    objects: PageObjects,
    ink: Ink,
    images: tuple[Box, ...],
    may_have_layers: bool,
    file: Dictionaries,
    page_index: int,
) -> Content:
    if not objects.has(TEXT):
        return Content()
    visibility = Visibility(objects, ink, may_have_layers)
    widen_blank_objects(objects)
    with text_page_of(objects) as text_page:
        found = read_glyphs(text_page, objects, file, page_index)
        if found is None:
            return Content()
        glyphs, fonts, spaces = found
        page_glyphs = PageGlyphs(glyphs, fonts, objects.rows_of(TEXT))
        spans = _spans(glyphs, spaces, objects, visibility)
        glyphs = spans.glyphs
        lacking = lacking_font(glyphs, fonts) & ~visibility.unpainted[glyphs.row]
        seen = _seen(spans, visibility, lacking, images)
        typical = spans.typical[seen]
        is_unmapped = bool(np.count_nonzero(glyphs.is_unmapped[typical]) > len(typical) / 2)
        words = spans.words(seen, page_glyphs, spaces, visibility.unpainted, objects.frame)
    warnings = _missing_fonts(fonts, glyphs.font[lacking])
    if not words:
        return Content(warnings=warnings)
    if is_garbage([word.text for word in words], is_unmapped):
        return Content(text_layer="unreadable", warnings=warnings)
    if glyphs.has(CLUSTERED):
        words = _in_spoken_order(words)
    is_ocr = np.count_nonzero(visibility.unpainted[glyphs.row[typical]]) > len(typical) / 2
    return Content(tuple(words), "ocr" if is_ocr else "native", warnings=warnings)


def read_content(page: SourcePage, ink: Ink) -> Content:
    """Everything on a page but its pixels. An image has nothing else."""
    if not isinstance(page, PdfPage):
        return Content()
    file, kinds, frame = page.source.dictionaries, page.annotation_kinds, page.frame
    links = links_of(page.pdfium, frame) if raw.FPDF_ANNOT_LINK in kinds else ()
    struck = strikeouts_of(page.pdfium, frame) if raw.FPDF_ANNOT_STRIKEOUT in kinds else ()
    widgets = widgets_of(file.page(page.index), frame) if raw.FPDF_ANNOT_WIDGET in kinds else ()
    with page.with_annotations() as flat:
        objects = PageObjects(flat, frame)
        images = objects.boxes_of(IMAGE)
        content = read_text_layer(
            objects, ink, images, LAYER in file.possible_names, file, page.index
        )
        bars = bars_of(objects)
        rules = drawn_rules(objects) if content.words else ()
    return dataclasses.replace(
        content,
        images=images,
        rules=rules,
        drawings=objects.boxes_of(PATH, SHADING),
        user_unit=file.user_unit(page.index),
        bars=bars,
        links=links,
        widgets=widgets,
        strikeouts=struck,
        warnings=page.source.warnings + content.warnings,
    )
