"""Reads a page's visible words, and judges what kind of text layer it has."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from layoutcli.arrays import Array
from layoutcli.geometry import Box, share_inside
from layoutcli.pages.ink import Ink
from layoutcli.pages.objects import IMAGE, PATH, SHADING, TEXT
from layoutcli.pages.paths import bars_of
from layoutcli.pages.pdf import PdfPage
from layoutcli.pages.rules import drawn_rules
from layoutcli.pages.source import SourcePage
from layoutcli.results.types import Notice
from layoutcli.text.accents import with_accents_joined
from layoutcli.text.assembly import WordRows
from layoutcli.text.characters import lacking_font, read_glyphs, widen_stand_ins
from layoutcli.text.fonts import Font
from layoutcli.text.glyphs import CLUSTERED, RIGHT_TO_LEFT, Glyphs, changes, groups_of, upright
from layoutcli.text.ocr_layer import MOSTLY, read_again, stand_for_print
from layoutcli.text.overprint import untangled, watermarked, without_copies
from layoutcli.text.page_content import Content
from layoutcli.text.scripts import EARLY_VOWEL, UNKNOWN, cleaned, is_garbage
from layoutcli.text.superscripts import write_scripts
from layoutcli.text.vertical import stand_columns
from layoutcli.text.visibility import Visibility
from layoutcli.text.word_breaks import word_breaks
from layoutcli.text.words import PageGlyphs, Word


@dataclass(frozen=True)
class _Text:
    """The words of a page's content, or of its annotations."""

    words: Sequence[Word] = ()
    unmapped: int = 0  # how many are in fonts that name no characters
    unpainted: int = 0  # how many are an OCR layer's
    warnings: tuple[Notice, ...] = ()


def _from_the_left(glyphs: Glyphs) -> Glyphs:
    """PDFium reorders a line with right-to-left letters, often wrongly. This undoes that."""
    if not glyphs.has(RIGHT_TO_LEFT):
        return glyphs
    place = np.where(glyphs.in_right_to_left_line(), glyphs.left + glyphs.right, 0)
    return glyphs.take(np.lexsort((place, groups_of(glyphs.line_ends()))))


def _word_rows(glyphs: Glyphs, read: Glyphs, unpainted: Array) -> WordRows:
    """From the glyphs that are shown, in PDFium's order, to words."""
    glyphs = untangled(with_accents_joined(glyphs, read))
    is_watermark = watermarked(glyphs)
    if is_watermark.any():  # PDFium may have sorted it into a line that it crosses
        order = np.argsort(np.where(is_watermark, glyphs.row, -1), kind="stable")
        glyphs, is_watermark = glyphs.take(order), is_watermark[order]
    stand_columns(glyphs)
    glyphs = _from_the_left(glyphs)
    breaks, gaps = word_breaks(glyphs)
    is_unpainted = unpainted[glyphs.row]  # an OCR layer's sizes are only guesses
    is_script = write_scripts(glyphs, gaps, breaks, is_unpainted | is_watermark)
    breaks |= changes(is_watermark) | changes(is_unpainted) | changes(glyphs.hidden)
    return WordRows(glyphs, breaks, is_script, is_watermark)


def _seen(
    rows: WordRows, visibility: Visibility, fonts: list[Font], ink: Ink, images: Sequence[Box]
) -> Array:
    """For each word, whether it has left a mark or stands for one."""
    glyphs, typical = rows.glyphs, rows.typical
    is_unpainted = visibility.unpainted[glyphs.row[typical]]
    seen = visibility.has_ink(rows.boxes, glyphs.size[typical])
    seen |= rows.any_of(lacking_font(glyphs, fonts)) & ~is_unpainted
    if len(unpainted := np.flatnonzero(is_unpainted)):
        has_real_text = bool((seen & ~is_unpainted).any())
        unpainted = unpainted[glyphs.row[typical[unpainted]].argsort(kind="stable")]
        bodies = upright(rows.bodies[unpainted], glyphs.turn[typical[unpainted]])
        is_ocr = stand_for_print(rows.boxes[unpainted], images, ink, has_real_text)
        seen[unpainted] &= is_ocr & ~read_again(bodies)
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


def _read_text(page: PdfPage, ink: Ink, images: Sequence[Box], first_object: int = 0) -> _Text:
    objects = page.objects
    if not objects.has(TEXT):
        return _Text()
    visibility = Visibility(page, ink)
    if not (found := read_glyphs(page)):
        return _Text()
    read, fonts = found
    read.bold |= visibility.outlined[read.row]
    lacks_font = lacking_font(read, fonts) & ~visibility.unpainted[read.row]
    warnings = _missing_fonts(fonts, read.font[lacks_font])
    is_shown = visibility.shown(read, lacks_font)
    redrawn = visibility.redrawn(read, is_shown)
    is_shown[redrawn], read.text[redrawn], read.code[redrawn] = True, UNKNOWN, ord(UNKNOWN)
    widen_stand_ins(read, objects)
    glyphs = without_copies(read.copy(), is_shown, visibility.colours)
    if not len(glyphs):
        return _Text(warnings=warnings)
    visibility.cut_to_clips(glyphs)
    rows = _word_rows(glyphs, read, visibility.unpainted)
    seen = _seen(rows, visibility, fonts, ink, images)
    source = PageGlyphs(read, fonts, objects.rows_of(TEXT), first_object)
    words = rows.words(seen, source, visibility.unpainted, objects.frame)
    glyphs, typical = rows.glyphs, rows.typical[seen]
    return _Text(
        _in_spoken_order(words) if glyphs.has(CLUSTERED) else words,
        unmapped=int(glyphs.is_unmapped[typical].sum()),
        unpainted=int(visibility.unpainted[glyphs.row[typical]].sum()),
        warnings=warnings,
    )


def _with_annotations(own: _Text, page: PdfPage, ink: Ink) -> _Text:
    """With the text that annotations draw, unless the page has the same under it."""
    with page.flattened_annotations() as flat:
        added = _read_text(flat, ink, (), first_object=len(page.objects.rows_of(TEXT)))
    places: dict[str, list[Box]] = {}
    for word in own.words:
        places.setdefault(word.text, []).append(word.box)
    new = [
        word
        for word in added.words
        if not any(share_inside(word.box, box) > MOSTLY for box in places.get(word.text, ()))
    ]
    warnings = tuple(dict.fromkeys(own.warnings + added.warnings))
    return _Text([*own.words, *new], own.unmapped + added.unmapped, own.unpainted, warnings)


def _kind_of_layer(text: _Text) -> str:
    if not text.words:
        return "none"
    if is_garbage([word.text for word in text.words], text.unmapped > MOSTLY * len(text.words)):
        return "unreadable"
    return "ocr" if text.unpainted > MOSTLY * len(text.words) else "native"


def read_content(page: SourcePage, ink: Ink) -> Content:
    """Everything on a page but its pixels. An image file has nothing else."""
    if not isinstance(page, PdfPage):
        return Content()
    objects = page.objects
    images = objects.boxes_of(IMAGE)
    text = _read_text(page, ink, images)
    if page.appearances.have_text:
        text = _with_annotations(text, page, ink)
    layer = _kind_of_layer(text)
    words = () if layer == "unreadable" else tuple(text.words)
    return Content(
        words=words,
        text_layer=layer,
        images=images,
        warnings=page.warnings + text.warnings,
        rules=drawn_rules(objects) if words else (),
        drawings=objects.boxes_of(PATH, SHADING),
        user_unit=page.user_unit,
        bars=bars_of(objects),
        links=page.links(),
        widgets=page.widgets(),
        strikeouts=page.strikeouts(),
        page_label=page.label(),
    )
