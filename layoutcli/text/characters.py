"""Reads from PDFium what each of a page's characters is, where it is and how it is set."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.arrays import Array, Floats
from layoutcli.pages.dictionaries import Dictionaries
from layoutcli.pages.frame import Frame
from layoutcli.pages.objects import TEXT, PageObjects
from layoutcli.pages.pdfium_calls import (
    Address,
    Getter,
    Handle,
    calls,
    handle_at,
    handle_of,
    handle_to,
    unchecked,
)
from layoutcli.text.decoding import decode
from layoutcli.text.fonts import Font, lacks_letters, read_font
from layoutcli.text.glyphs import (
    CJK,
    LINE_END_HYPHEN,
    ORDINARY,
    RIGHT_TO_LEFT,
    WRITING,
    Glyphs,
    changes,
    groups_of,
    padded,
    starts_of,
    upright,
)
from layoutcli.text.spaces import Spaces

SPACES = [ord(c) for c in " \t\r\n\xa0\u2002\u2003\u2004\u2005\u2007\u2009\u202f\u3000"]
IS_SPACE = np.zeros(max(SPACES) + 2, bool)
IS_SPACE[SPACES] = True
LATIN_1 = np.array(list(map(chr, range(256))), object)
SURROGATES, SPECIALS = 0xD800, 0xFFFE
LAST_CODE = 0x10FFFF
FLAT = 0.02  # of the size: the ink of a glyph that draws nothing
SMALLEST, LARGEST = 0.01, 1e4  # page units
OVERSIZE = 3.5  # ems: ink that is higher shows a false size
CAPITAL_HEIGHT = 0.72  # ems
ITALIC_SHEAR = 0.12
NO_WIDTH = 0.01  # PDFium's own bound
STRIDE = 6  # characters from one that is asked for its object to the next
SLOTS = 8191  # of a hash table: a prime
SIZE_STEPS = 8  # to a page unit
SAME_ROOM = 0.002  # page units
LEAST_INK = 0.05  # page units
HYPHEN_MARK = 2  # what PDFium gives for a hyphen at a line's end
TINY = 1e-12  # keeps a divisor from being zero

_load = unchecked(raw.FPDFText_LoadPage, Address)
_close = unchecked(raw.FPDFText_ClosePage, None)
_count = unchecked(raw.FPDFText_CountChars)
_code = unchecked(raw.FPDFText_GetUnicode, ctypes.c_uint)
_text = unchecked(raw.FPDFText_GetText)
_object = unchecked(raw.FPDFText_GetTextObject, ctypes.c_size_t)
_is_unmapped = unchecked(raw.FPDFText_HasUnicodeMapError)
_is_generated = unchecked(raw.FPDFText_IsGenerated)
_is_hyphen = unchecked(raw.FPDFText_IsHyphen)
_nominal_size = unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
_font = unchecked(raw.FPDFTextObj_GetFont, ctypes.c_size_t)
_ink_boxes = Getter(raw.FPDFText_GetCharBox, ctypes.c_double, 4, separately=True)
_loose_boxes = Getter(raw.FPDFText_GetLooseCharBox, ctypes.c_float, 4)
_origins = Getter(raw.FPDFText_GetCharOrigin, ctypes.c_double, 2, separately=True)
_matrices = Getter(raw.FPDFText_GetMatrix, ctypes.c_float, 6)


def _ask(function: Callable[..., Any], text_page: Handle, indices: Array, kind: type) -> Array:
    return np.fromiter(calls(function, repeat(text_page), indices.data), kind, len(indices))


@contextmanager
def text_page_of(objects: PageObjects) -> Iterator[Handle]:
    if not (address := _load(handle_of(objects.page.raw))):
        raise pdfium.PdfiumError("the page's text cannot be loaded")
    try:
        yield handle_at(address)
    finally:
        _close(handle_at(address))


def _without_blanks(text_page: Handle, codes: Array) -> Array:
    """The indices of all but the spaces that draw nothing: a symbol may have a space's code."""
    is_kept = ~IS_SPACE.take(codes, mode="clip")
    spaces = np.flatnonzero(~is_kept)
    typed = spaces[_ask(_is_generated, text_page, spaces, int) == 0]
    left, right, bottom, top = _ink_boxes(typed.tolist(), text_page).T
    is_kept[typed] = np.minimum(right - left, top - bottom) > LEAST_INK
    return np.flatnonzero(is_kept)


def _codes(text_page: Handle) -> Array:
    """In one call where that gives a code for each character. It leaves out control codes."""
    count = max(0, _count(text_page))
    units = np.zeros(2 * count + 1, np.uint16)
    written = _text(text_page, 0, count, handle_to(units)) - 1
    codes = units[:count].astype(int)
    unusual = (codes >= SURROGATES).nonzero()[0]
    if written != count or min(codes[unusual].tolist(), default=SPECIALS) < SPECIALS:
        unusual = np.arange(count)
    if len(unusual):
        codes[unusual] = np.minimum(_ask(_code, text_page, unusual, int), LAST_CODE)
    return codes


def _letters(codes: Array) -> Array:
    letters = LATIN_1.take(codes, mode="clip")
    beyond = (codes >= len(LATIN_1)).nonzero()[0]
    letters[beyond] = np.fromiter(map(chr, codes[beyond].tolist()), object, len(beyond))
    return letters


def _styles(size: Floats, angle: Floats, c: Floats, d: Floats) -> Array:
    """A number for the size and the two axes: the second shows shear and mirroring."""
    steps = (np.minimum(size, LARGEST) * SIZE_STEPS).astype(int)
    along, up = angle.astype(int) % 360, np.degrees(np.arctan2(c, d)).astype(int) % 360
    return np.asarray((steps * 360 + along) * 360 + up)


def _kinds(code: Array, writing: Array, style: Array) -> Array:
    """A number that only characters of one shape and style share."""
    # In other writing a letter has many shapes, and a code without meaning may be any glyph.
    has_one_shape = (writing == ORDINARY) & (code > ord(" ")) & (code < SURROGATES)
    return np.where(has_one_shape, style * SURROGATES + code, -1 - np.arange(len(code)))


def _twins(kind: Array, loose: Floats) -> Array:
    """For each character, the one that stands for all of its kind and width, or else itself."""
    own, slot, last_in_slot = np.arange(len(kind)), kind % SLOTS, np.empty(SLOTS, int)
    last_in_slot[slot] = own
    twin = last_in_slot[slot]
    left, top, right, bottom = loose.T
    width, height = right - left, bottom - top
    # A ligature, a small capital or a stand-in has a letter's code, but takes other room.
    unlike = np.abs(width[twin] - width) + np.abs(height[twin] - height)
    return np.where((kind[twin] == kind) & (unlike < SAME_ROOM), twin, own)


def _boxes(
    text_page: Handle, index: Array, kind: Array, frame: Frame
) -> tuple[Floats, Floats, Floats, Array]:
    """For each character: the margins from its room to its ink, that room, its origin, and
    whether it is unmapped.

    Ink is dear to ask for, and lies alike in the room of all characters of one `kind`.
    """
    left, top, right, bottom = _loose_boxes(index.data, text_page).T
    loose = frame.from_user_edges(left, np.minimum(bottom, top), right, np.maximum(bottom, top))
    twin = _twins(kind, loose)
    asked = (twin == np.arange(len(twin))).nonzero()[0]
    left, right, bottom, top = _ink_boxes(index[asked].tolist(), text_page).T
    margins = frame.from_user_edges(left, bottom, right, top).T - loose.T.take(asked, axis=1)
    place = np.empty(len(twin), int)
    place[asked] = np.arange(len(asked))
    x, y = _origins(index[asked].tolist(), text_page).T
    offsets = (frame.from_user_edges(x, y, x, y) - loose[asked])[:, :2]
    is_unmapped = _ask(_is_unmapped, text_page, index[asked], int) == 1
    own = place[twin]
    return margins.take(own, axis=1).T, loose, loose[:, :2] + offsets[own], is_unmapped[own]


def _addresses(text_page: Handle, index: Array, stride: int) -> Array:
    """Of each character's text object. Most lie between two of one object, and need no asking."""
    samples = _ask(_object, text_page, index[::stride], np.uint64)
    addresses = samples.repeat(stride)[: len(index)]
    is_open = padded(changes(samples), True).repeat(stride)[: len(index)]
    is_open[::stride] = False
    addresses[is_open] = _ask(_object, text_page, index[is_open], np.uint64)
    return addresses


def read_glyphs(
    text_page: Handle, objects: PageObjects, file: Dictionaries, page_index: int
) -> tuple[Glyphs, list[Font], Spaces] | None:
    """The characters that lie on the visible page, or None if there are none."""
    frame, codes = objects.frame, _codes(text_page)
    is_space = IS_SPACE.take(codes, mode="clip")
    index = _without_blanks(text_page, codes)
    if not len(index):
        return None
    code = codes[index]
    marked = np.flatnonzero(code == HYPHEN_MARK)
    hyphens = marked[_ask(_is_hyphen, text_page, index[marked], int) == 1]
    code[hyphens] = ord("-")
    writing = WRITING.take(code, mode="clip")

    # The characters of one text object are set alike, so only the first of each is asked about.
    is_mixed = RIGHT_TO_LEFT in writing.tobytes()  # PDFium's reordering may split an object
    addresses = _addresses(text_page, index, 1 if is_mixed else STRIDE)
    is_new = changes(addresses)
    starts, run = starts_of(is_new), groups_of(is_new)
    rows = objects.rows_at(addresses[starts])
    font_addresses = list(calls(_font, objects.handles_at(rows)))
    numbers = {address: number for number, address in enumerate(dict.fromkeys(font_addresses))}
    fonts = [read_font(address) for address in numbers]
    font = np.fromiter(map(numbers.get, font_addresses), int)
    nominal = _ask(_nominal_size, text_page, index[starts], float)
    a, b, c, d, e, f = _matrices(index[starts].tolist(), text_page).T
    stretch = np.maximum(np.abs(a * d - b * c), TINY)
    size = np.maximum(np.abs(nominal) * stretch / np.maximum(np.hypot(a, b), TINY), SMALLEST)
    is_sheared = np.abs(a * c + b * d) > ITALIC_SHEAR * stretch
    angle = frame.rotation - np.degrees(np.arctan2(b, a)) - 180 * (nominal < 0)
    quarters = np.rint(angle / 90)
    turn, slant = quarters.astype(int) % 4 * 90, angle - quarters * 90
    pen_x, pen_y, _, _ = upright(frame.from_user_edges(e, f, e, f), turn).T

    kind = _kinds(code, writing, (_styles(size, angle, c, d) * len(fonts) + font)[run])
    margins, loose, origin, is_unmapped = _boxes(text_page, index, kind, frame)
    left, _, right, _ = upright(loose, turn[run]).T
    baseline = pen_y[run]
    if slant.any():
        baseline += (left - pen_x[run]) * np.tan(np.radians(slant))[run]
    glyphs = Glyphs(
        text=_letters(code),
        code=code,
        writing=writing,
        index=index,
        row=rows[run],
        font=font[run],
        size=size[run],
        bold=np.array([each.bold for each in fonts])[font][run],
        italic=(np.array([each.italic for each in fonts])[font] | is_sheared)[run],
        turn=turn[run],
        slant=slant[run],
        ink=loose + margins,
        origin=origin,
        advance=right - upright(np.tile(origin, 2), turn[run])[:, 0],
        left=left,
        right=right,
        baseline=baseline,
        is_stand_in=np.abs(margins).sum(axis=1) < (FLAT * size / 10)[run],
        spaces=index - np.arange(len(index)),
        is_unmapped=is_unmapped,
        named=np.full(len(index), None),
        bearer=index.copy(),
        word=np.full(len(index), -1),
    )
    is_left_over = decode(glyphs, fonts, file, page_index)
    glyphs.code[hyphens] = LINE_END_HYPHEN
    _correct_by_ink(glyphs, fonts, loose, starts, run)
    is_space[index] = IS_SPACE.take(glyphs.code, mode="clip")
    glyphs.spaces = is_space.cumsum()[index]
    spaces = Spaces(text_page, is_space.tobytes())
    x0, y0, x1, y1 = glyphs.ink.T
    (width, height), x, y = frame.size, (x0 + x1) / 2, (y0 + y1) / 2
    on_page = (x >= 0) & (x <= width) & (y >= 0) & (y <= height)
    is_kept = on_page & ~is_left_over & ~is_space[index]
    if is_kept.all():
        return glyphs, fonts, spaces
    return (glyphs.take(is_kept), fonts, spaces) if is_kept.any() else None


def widen_blank_objects(objects: PageObjects) -> None:
    """PDFium passes over a text object of no width, as a CJK one has when its font is missing.

    Measured again as if it were stroked, it gets the width of the pen.
    """
    left, _, right, _ = objects.own_bounds.T
    rows = ((right - left < NO_WIDTH) & (objects.kinds == TEXT)).nonzero()[0]
    for handle in objects.handles_at(rows):
        if not lacks_letters(_font(handle)):
            continue  # most likely a space
        item = ctypes.cast(handle, raw.FPDF_PAGEOBJECT)
        mode = raw.FPDFTextObj_GetTextRenderMode(item)
        raw.FPDFTextObj_SetTextRenderMode(item, raw.FPDF_TEXTRENDERMODE_STROKE)
        raw.FPDFPageObj_Transform(item, 1, 0, 0, 1, 0, 0)
        raw.FPDFTextObj_SetTextRenderMode(item, mode)


def lacking_font(glyphs: Glyphs, fonts: list[Font]) -> Array:
    """CJK text without its font draws as blank, or in whatever typeface this machine has."""
    lacking = glyphs.writing == CJK
    if glyphs.has(CJK):
        lacking &= np.array([not font.embedded for font in fonts])[glyphs.font]
    return np.asarray(lacking)


def _correct_by_ink(
    glyphs: Glyphs, fonts: list[Font], loose: Floats, starts: Array, run: Array
) -> None:
    _, top, _, bottom = glyphs.upright_ink().T
    thickness = np.maximum.reduceat(bottom - top, starts)[run]
    no_ink = ((thickness < FLAT * glyphs.size) | lacking_font(glyphs, fonts)).nonzero()[0]
    if len(no_ink):
        glyphs.ink[no_ink] = loose[no_ink]
    # A Type 3 font's nominal size can be anything. Its tall letters know better.
    for font in set(glyphs.font[thickness > OVERSIZE * glyphs.size].tolist()):
        mine = glyphs.font == font
        scale = np.quantile((bottom - top)[mine] / glyphs.size[mine], 0.9)
        if scale > OVERSIZE:
            glyphs.size[mine] *= scale / CAPITAL_HEIGHT
