"""Reads from PDFium what each of a page's characters is, where it is and how it is set."""

import ctypes
from dataclasses import dataclass

import numpy as np
import pypdfium2.raw as raw

from layoutcli.arrays import Array, Floats
from layoutcli.pages.frame import Frame
from layoutcli.pages.objects import TEXT, PageObjects
from layoutcli.pages.pdf import PdfPage
from layoutcli.pages.pdfium_calls import unchecked
from layoutcli.pages.text_page import SURROGATES, TextPage
from layoutcli.text.decoding import decode
from layoutcli.text.fonts import Font, lacks_letters, read_font
from layoutcli.text.glyphs import (
    CAPITAL_HEIGHT,
    CJK,
    LINE_END_HYPHEN,
    ORDINARY,
    RIGHT_TO_LEFT,
    SPACE,
    WRITING,
    Glyphs,
    changes,
    groups_of,
    starts_of,
    upright,
)

SPACES = [ord(c) for c in " \t\r\n\xa0\u2002\u2003\u2004\u2005\u2007\u2009\u202f\u3000"]
IS_SPACE = np.zeros(max(SPACES) + 2, bool)  # by code; the last entry stands for all higher ones
IS_SPACE[SPACES] = True
LATIN_1 = np.array(list(map(chr, range(256))), object)
HYPHEN_MARK = 2  # what PDFium gives for a hyphen at a line's end
FLAT = 0.02  # ems: the ink of a glyph that draws nothing
OVERSIZE = 3.5  # ems: ink that is higher shows a false size
ITALIC_SHEAR = 0.12
SMALLEST = 0.01  # page units; PDFium's own bound for the width of an object
LARGEST = 1e4  # page units
SIZE_STEPS = 8  # to a page unit
LEAST_INK = 0.05  # page units
SAME_ROOM = 0.002  # page units
TINY = 1e-12  # keeps a divisor from being zero

_font = unchecked(raw.FPDFTextObj_GetFont, ctypes.c_size_t)


@dataclass(frozen=True)
class _Runs:
    """How each run of characters from one text object is set."""

    row: Array  # in `PageObjects`
    font: Array
    size: Floats
    shear: Floats  # how far an upright stroke leans forward
    turn: Array
    slant: Floats
    pen: Floats  # where the object begins, with the page turned so that it is upright
    style: Array  # a number for its font, its size and the directions of its two axes


def _read_runs(
    page: PdfPage, text: TextPage, firsts: Array, addresses: Array
) -> tuple[_Runs, list[Font]]:
    """From the index and the text object of each run's first character."""
    rows, frame = page.objects.rows_at(addresses), page.frame
    font_addresses = list(map(_font, page.objects.handles_at(rows)))
    numbers = {address: number for number, address in enumerate(dict.fromkeys(font_addresses))}
    font = np.array([numbers[address] for address in font_addresses])
    nominal, (a, b, c, d, e, f) = text.font_sizes(firsts), text.matrices(firsts).T
    stretch = np.maximum(np.abs(a * d - b * c), TINY)
    size = np.maximum(np.abs(nominal) * stretch / np.maximum(np.hypot(a, b), TINY), SMALLEST)
    shear = (a * c + b * d) / stretch
    angle = frame.rotation - np.degrees(np.arctan2(b, a)) - 180 * (nominal < 0)
    quarters = np.rint(angle / 90)
    turn, slant = quarters.astype(int) % 4 * 90, angle - quarters * 90
    pen = upright(frame.from_user_edges(e, f, e, f), turn)[:, :2]
    steps = (np.minimum(size, LARGEST) * SIZE_STEPS).astype(int)
    along, up = angle.astype(int) % 360, np.degrees(np.arctan2(c, d)).astype(int) % 360
    style = ((steps * 360 + along) * 360 + up) * len(numbers) + font
    fonts = [page.fonts.read(address, read_font) for address in numbers]
    return _Runs(rows, font, size, shear, turn, slant, pen, style), fonts


def _models(code: Array, style: Array, room: Floats) -> tuple[Array, Array]:
    """The rows of one character of each shape and style, and for each character its model's place.

    Asking PDFium about these alone saves some milliseconds a page.
    """
    own = np.arange(len(code))
    # In other writing a letter has many shapes, and a code without meaning may be any glyph.
    has_one_shape = (
        (WRITING.take(code, mode="clip") == ORDINARY) & (code > ord(" ")) & (code < SURROGATES)
    )
    kind = np.where(has_one_shape, style * SURROGATES + code, -1 - own)
    _, firsts, kinds = np.unique(kind, return_index=True, return_inverse=True)
    # A ligature, a small capital or a stand-in has a letter's code, but takes other room.
    model, (left, top, right, bottom) = firsts[kinds], room.T
    width, height = right - left, bottom - top
    unlike = np.abs(width[model] - width) + np.abs(height[model] - height)
    model = np.where(unlike < SAME_ROOM, model, own)
    is_model = model == own
    return np.flatnonzero(is_model), (is_model.cumsum() - 1)[model]


def _letters(codes: Array) -> Array:
    letters = LATIN_1.take(codes, mode="clip")
    beyond = np.flatnonzero(codes >= len(LATIN_1))
    letters[beyond] = np.fromiter(map(chr, codes[beyond].tolist()), object, len(beyond))
    return letters


def _measure(
    text: TextPage,
    index: Array,
    code: Array,
    runs: _Runs,
    run: Array,
    fonts: list[Font],
    frame: Frame,
) -> tuple[Glyphs, Floats]:
    """The characters as PDFium reads them, and the box of the room that each takes."""
    room = frame.from_user(text.loose_boxes(index))
    models, model = _models(code, runs.style[run], room)
    margins = frame.from_user(text.ink_boxes(index[models])) - room[models]
    offsets = (frame.from_user(np.tile(text.origins(index[models]), 2)) - room[models])[:, :2]
    origin = room[:, :2] + offsets.take(model, axis=0)
    size, turn, font = runs.size[run], runs.turn[run], runs.font[run]
    (left, top, right, bottom), (pen_x, pen_y) = upright(room, turn).T, runs.pen[run].T
    if (leans := (runs.shear > ITALIC_SHEAR) & (runs.slant == 0)).any():  # which widens a box
        shear = (runs.shear * leans)[run]
        left, right = left + shear * (bottom - pen_y), right - shear * (pen_y - top)
    none = np.zeros(len(index), int)
    glyphs = Glyphs(
        text=_letters(code),
        code=code,
        writing=WRITING.take(code, mode="clip"),
        index=index,
        row=runs.row[run],
        font=font,
        size=size,
        bold=np.array([each.bold for each in fonts])[font],
        italic=np.array([each.italic for each in fonts])[font]
        | (np.abs(runs.shear) > ITALIC_SHEAR)[run],
        turn=turn,
        slant=runs.slant[run],
        ink=room + margins.take(model, axis=0),
        origin=origin,
        advance=right - upright(np.hstack([origin, origin]), turn)[:, 0],
        left=left,
        right=right,
        baseline=pen_y + (left - pen_x) * np.tan(np.radians(runs.slant))[run],
        is_stand_in=np.abs(margins).sum(axis=1)[model] < FLAT * size / 10,
        is_unmapped=text.are_unmapped(index[models])[model],
        named=np.full(len(index), None),
        precedes_space=none,
        spaces=none,
        typed_spaces=none,
        line_breaks=none,
        hidden=none,
        bearer=index.copy(),
        word=none - 1,
    )
    return glyphs, room


def _widen_blank_objects(objects: PageObjects) -> None:
    """PDFium passes over a text object of no width, as a CJK one has when its font is missing.

    Measured again as if it were stroked, it gets the width of the pen.
    """
    left, _, right, _ = objects.user_bounds.T
    rows = np.flatnonzero((right - left < SMALLEST) & (objects.kinds == TEXT))
    for handle in objects.handles_at(rows):
        if not lacks_letters(_font(handle)):
            continue  # most likely a space
        item = ctypes.cast(handle, raw.FPDF_PAGEOBJECT)
        mode = raw.FPDFTextObj_GetTextRenderMode(item)
        raw.FPDFTextObj_SetTextRenderMode(item, raw.FPDF_TEXTRENDERMODE_STROKE)
        raw.FPDFPageObj_Transform(item, 1, 0, 0, 1, 0, 0)
        raw.FPDFTextObj_SetTextRenderMode(item, mode)


def lacking_font(glyphs: Glyphs, fonts: list[Font]) -> Array:
    """For each, whether it is CJK text without its font, which may be drawn blank."""
    is_missing = np.array([not font.embedded for font in fonts])
    return np.asarray((glyphs.writing == CJK) & is_missing[glyphs.font])


def _correct_by_ink(glyphs: Glyphs, fonts: list[Font], room: Floats, is_new_run: Array) -> None:
    """Gives a run that has no ink its room for a box, and a font of false size its true one."""
    _, top, _, bottom = glyphs.upright_ink().T
    thickness = np.maximum.reduceat(bottom - top, starts_of(is_new_run))[groups_of(is_new_run)]
    has_no_ink = (thickness < FLAT * glyphs.size) | lacking_font(glyphs, fonts)
    glyphs.ink[has_no_ink] = room[has_no_ink]
    # A Type 3 font's nominal size can be anything. Its tall letters know better.
    for font in set(glyphs.font[thickness > OVERSIZE * glyphs.size].tolist()):
        mine = glyphs.font == font
        heights = np.sort((bottom - top)[mine] / glyphs.size[mine])
        if (tall := heights[-1 - len(heights) // 10]) > OVERSIZE:
            glyphs.size[mine] *= tall / CAPITAL_HEIGHT


def read_glyphs(page: PdfPage) -> tuple[Glyphs, list[Font]] | None:
    """The characters that lie on the visible page, and their fonts. None if there are none."""
    _widen_blank_objects(page.objects)
    with TextPage(page.pdfium) as text:
        codes = text.codes()
        is_space = IS_SPACE.take(codes, mode="clip")
        is_guessed = np.zeros(len(codes), bool)
        is_guessed[is_space] = text.are_generated(np.flatnonzero(is_space))
        typed = np.flatnonzero(is_space & ~is_guessed)  # a symbol may have the code of a space
        left, bottom, right, top = text.ink_boxes(typed).T
        is_space[typed] = np.minimum(right - left, top - bottom) <= LEAST_INK
        if not len(index := np.flatnonzero(~is_space)):
            return None
        code = codes[index]
        marked = np.flatnonzero(code == HYPHEN_MARK)
        hyphens = marked[text.are_hyphens(index[marked])]
        code[hyphens] = ord("-")
        addresses = text.objects(
            index, is_reordered=RIGHT_TO_LEFT in WRITING.take(code, mode="clip")
        )
        is_new_run = changes(addresses)
        starts = starts_of(is_new_run)
        runs, fonts = _read_runs(page, text, index[starts], addresses[starts])
        glyphs, room = _measure(text, index, code, runs, groups_of(is_new_run), fonts, page.frame)
    is_left_over = decode(glyphs, fonts, page)
    glyphs.code[hyphens] = LINE_END_HYPHEN
    _correct_by_ink(glyphs, fonts, room, is_new_run)
    is_space[index] = IS_SPACE.take(glyphs.code, mode="clip")
    glyphs.spaces = is_space.cumsum()[index]
    is_typed = np.append(is_space & ~is_guessed, False)
    glyphs.typed_spaces, glyphs.precedes_space = is_typed.cumsum()[index], is_typed[index + 1]
    glyphs.line_breaks = (is_guessed & (codes == ord("\n"))).cumsum()[index]
    (x0, y0, x1, y1), (width, height) = glyphs.ink.T, page.frame.size
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    is_kept = (x >= 0) & (x <= width) & (y >= 0) & (y <= height) & ~is_left_over & ~is_space[index]
    return (glyphs.take(is_kept), fonts) if is_kept.any() else None


def widen_stand_ins(glyphs: Glyphs, objects: PageObjects) -> None:
    """Stretches /ActualText over its whole cluster, or over all the pieces of a tall bracket.

    PDFium places it on the first object alone, and gives the others no characters.
    """
    if not glyphs.is_stand_in.any():
        return
    silent = np.append(objects.kinds == TEXT, False)
    silent[glyphs.row] = False
    is_last = np.append(changes(glyphs.row), True)
    for at in np.flatnonzero(glyphs.is_stand_in & is_last & silent[glyphs.row + 1]).tolist():
        row, size, ink = glyphs.row[at] + 1, glyphs.size[at], glyphs.ink[at]
        while silent[row]:
            box = objects.boxes[row]
            own, piece = upright(np.array([ink, box]), glyphs.turn[[at, at]])
            (_, own_top, _, own_bottom), (left, top, right, bottom) = own, piece
            is_level = top - size < glyphs.baseline[at] < bottom + size
            is_stacked = top - SPACE * size < own_bottom and own_top < bottom + SPACE * size
            is_next = right > left and -2 * size < left - glyphs.right[at] < SPACE * size
            if not (is_next and (is_level or is_stacked)):
                break
            glyphs.right[at] = max(glyphs.right[at], right)
            ink[:2], ink[2:] = np.minimum(ink[:2], box[:2]), np.maximum(ink[2:], box[2:])
            row += 1
