"""Numbers all that a page paints, glyph by glyph and through its forms, and finds where it is.

Only PDFium knows the widths and the characters of every kind of font. So the page is written out
as a sketch, in which each glyph is an object of its own, and PDFium is asked about those.
"""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name

from layoutcli.arrays import Array, Floats
from layoutcli.pages.dictionaries import (
    PdfObject,
    data_of,
    entry,
    is_dictionary,
    members,
    number_of,
    text_of,
)
from layoutcli.pages.frame import Frame
from layoutcli.pages.sketches import Sketched, read_sketches
from layoutcli.tagging.operations import (
    CLIP,
    INLINE_IMAGE,
    OLD_MARK,
    PAINTED_CLIP,
    PAINTED_PATH,
    SHOW_TEXT,
    Operation,
    number_bytes,
    operations_of,
)

GLYPH, PATH, IMAGE = range(3)
UNCLIPPED = -1
DEEPEST = 32  # forms within forms
_GEOMETRY = frozenset("cm BT ET Td TD Tm T* Tc Tw Tz TL Ts".split())
_UNIT_SQUARE, _EVERYWHERE = b"0 0 1 1 re", b"-30000 -30000 60000 60000 re"
_ONE_BYTE, _TWO_BYTES = (re.compile(code, re.DOTALL) for code in (b".", b"..?"))
_CODE_SPACE = re.compile(rb"begincodespacerange(.*?)endcodespacerange", re.DOTALL)
# How the predefined CMaps with codes of several lengths divide a string, by a part of their name.
_MIXED_CODES = {
    "UTF16": rb"[\xd8-\xdb]...|..?",
    "UTF32": rb".{1,4}",
    "UTF8": rb".[\x80-\xbf]*",
    "RKSJ": rb"[\x81-\x9f\xe0-\xfc].|.",
    "GBK2K": rb"[\x81-\xfe][0-9]..|[\x81-\xfe].|.",
    "EUC|B5|UHC|GBK": rb"[\x81-\xfe].|.",
}


def _code_pattern(font: PdfObject) -> re.Pattern[bytes]:
    """What matches one glyph's code in this font's strings."""
    if text_of(entry(font, "/Subtype")) != "Type0":
        return _ONE_BYTE
    cmap = entry(font, "/Encoding")
    ranges = b"".join(_CODE_SPACE.findall(data_of(cmap))).decode("latin-1")
    ends = [bytes.fromhex(end) for end in re.findall(r"<((?:[0-9a-fA-F]{2})+)>", ranges)]
    codes = [
        b"".join(rb"[\x%02x-\x%02x]" % (min(pair), max(pair)) for pair in zip(*both, strict=False))
        for both in zip(ends[::2], ends[1::2], strict=False)
    ]
    if codes:
        return re.compile(b"|".join([*codes, b"."]), re.DOTALL)
    name = text_of(entry(cmap, "/UseCMap") if is_dictionary(cmap) else cmap)
    mixed = (code for part, code in _MIXED_CODES.items() if re.search(part, name))
    return re.compile(next(mixed, _TWO_BYTES.pattern), re.DOTALL)


@dataclass(frozen=True, eq=False)
class UsedFont:
    dictionary: PdfObject  # None if the resources lack it
    name: str  # in the sketch
    code: re.Pattern[bytes]


@dataclass(frozen=True, slots=True)
class State:
    """As much of the graphics state as marking needs."""

    font: UsedFont = UsedFont(None, "/Missing", _ONE_BYTE)
    font_operation: Operation | None = None  # the Tf, if it stands in this very stream
    spacing: Operation | None = None  # the Tc, unless it sets none
    clip: int = UNCLIPPED  # a shape of the sketch


@dataclass(slots=True)
class DrawingStep:
    """An operation at one place on the page, with the numbers of the paints that it makes."""

    operation: Operation
    paints: range
    state: State
    codes: Sequence[bytes] = ()  # of text: one for each paint
    shifts: Sequence[bytes] = ()  # of text: the numbers before each code, and after the last
    form: "Drawing | None" = None


@dataclass
class Drawing:
    """A page's content, or that of a form at one place where it is drawn."""

    holder: PdfObject
    resources: PdfObject
    steps: list[DrawingStep] = field(default_factory=list)
    has_marks: bool = False  # of any kind, here or in a form within


@dataclass(frozen=True)
class Paints:
    """A page's glyphs, paths and images, in the order of painting and on the displayed page."""

    kinds: Array
    boxes: Floats  # a blank's is its origin; that of a path or an image is cut to its clip
    is_clipped_away: Array
    steps: Array  # equal for the glyphs of one operation
    texts: list[str]  # empty for a blank, and for all that is no glyph
    origins: Floats
    directions: Floats  # of the baseline, with a length of 1


class Sketcher:
    """Reads the pages of one file, keeping what they share."""

    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf = pdf
        self._fonts: dict[tuple[int, int], UsedFont] = {}

    def font(self, dictionary: PdfObject) -> UsedFont:
        if not isinstance(dictionary, Dictionary):
            return State().font
        if not dictionary.is_indirect:
            dictionary = self._pdf.make_indirect(dictionary)
        if dictionary.objgen not in self._fonts:
            name = f"/F{len(self._fonts)}"
            self._fonts[dictionary.objgen] = UsedFont(dictionary, name, _code_pattern(dictionary))
        return self._fonts[dictionary.objgen]


class Sketch:
    """One page. `first` is drawn before its own content."""

    def __init__(self, sketcher: Sketcher, page: pikepdf.Page, first: list[Operation]) -> None:
        self._sketcher = sketcher
        self.fonts: set[UsedFont] = set()
        self.shown_fonts: set[UsedFont] = set()  # some are chosen, and never used
        self.content = [b"/Missing 1 Tf"]
        self._shape_clips: list[int] = []
        self._paints: list[tuple[int, int, int]] = []  # kind, shape (a glyph's is its clip), step
        self._forms: dict[tuple[int, int], list[Operation]] = {}
        self._open_forms: list[tuple[int, int]] = []
        self.drawing = Drawing(page.obj, page.obj.Resources)
        self._walk(self.drawing, first + operations_of(page, page.obj.Resources), State())

    def _shape(self, outline: bytes, clip: int) -> int:
        self.content.append(b"/P<</MCID %d>>BDC %b f EMC" % (len(self._shape_clips), outline))
        self._shape_clips.append(clip)
        return len(self._shape_clips) - 1

    def _paint(self, kind: int, outline: bytes, clip: int) -> int:
        shape = self._shape(outline, clip)
        self._paints.append((kind, shape, len(self._paints)))
        return shape

    def _show(self, step: DrawingStep) -> None:
        codes, shifts = list[bytes](), [b""]
        for item in step.operation.operands:
            if isinstance(item, bytes):
                found = step.state.font.code.findall(item)
                codes += found
                shifts += [b""] * len(found)
            else:
                shifts[-1] += b" %b " % number_bytes(item)
        self.content += [
            b"[%b<%b>]TJ" % (shift, code.hex().encode())
            for shift, code in zip(shifts, codes, strict=False)
        ]
        self.content.append(b"[%b]TJ" % shifts[-1])
        self._paints += [(GLYPH, step.state.clip, len(self._paints))] * len(codes)
        step.codes, step.shifts = codes, shifts
        if codes:
            self.shown_fonts.add(step.state.font)

    def _form(self, form: PdfObject, resources: PdfObject, state: State) -> Drawing | None:
        if form.objgen in self._open_forms or len(self._open_forms) == DEEPEST:
            return None
        own = entry(form, "/Resources")
        drawing = Drawing(form, own if is_dictionary(own) else resources)
        if form.objgen not in self._forms:
            self._forms[form.objgen] = operations_of(form, drawing.resources)
        matrix, box = ([*map(number_of, members(entry(form, k)))] for k in ("/Matrix", "/BBox"))
        self.content.append(b"q")
        if len(matrix) == 6:
            self.content.append(b"%.9f %.9f %.9f %.9f %f %f cm" % tuple(matrix))
        if len(box) == 4:
            left, bottom, right, top = box
            outline = b"%f %f %f %f re" % (left, bottom, right - left, top - bottom)
            state = replace(state, clip=self._shape(outline, state.clip))
        self._open_forms.append(form.objgen)
        self._walk(drawing, self._forms[form.objgen], replace(state, font_operation=None))
        self._open_forms.pop()
        self.content.append(b"Q")
        return drawing

    def _changed(self, state: State, operation: Operation, resources: PdfObject) -> State:
        """The state after an operation that paints nothing."""
        name, operands = operation.name, operation.operands
        if name in _GEOMETRY:
            self.content.append(operation.data)
        if name == "Tc" and len(operands):
            return replace(state, spacing=operation if number_of(operands[-1]) else None)
        if name == "Tf" and len(operands) == 2 and isinstance(operands[0], Name):
            fonts = entry(resources, "/Font")
            font = self._sketcher.font(fonts.get(operands[0]) if is_dictionary(fonts) else None)
            self.fonts.add(font)
            self.content.append(b"%b %f Tf" % (font.name.encode(), number_of(operands[1])))
            return replace(state, font=font, font_operation=operation)
        if name == CLIP and operation.outline:
            return replace(state, clip=self._shape(operation.outline, state.clip))
        return state

    def _do(self, step: DrawingStep, drawing: Drawing) -> None:
        name, objects = (
            next(iter(step.operation.operands), None),
            entry(drawing.resources, "/XObject"),
        )
        drawn = objects.get(name) if is_dictionary(objects) and isinstance(name, Name) else None
        if isinstance(drawn, pikepdf.Stream) and text_of(entry(drawn, "/Subtype")) == "Form":
            step.form = self._form(drawn, drawing.resources, step.state)
        if step.form:
            drawing.has_marks |= step.form.has_marks
        else:
            self._paint(IMAGE, _UNIT_SQUARE, step.state.clip)

    def _walk(self, drawing: Drawing, operations: list[Operation], state: State) -> None:
        saved: list[State] = []
        for operation in operations:
            name, start = operation.name, len(self._paints)
            step = DrawingStep(operation, range(0), state)
            if name == SHOW_TEXT:
                self._show(step)
            elif name in (PAINTED_PATH, PAINTED_CLIP):
                shape = self._paint(PATH, operation.outline, state.clip)
                state = replace(state, clip=shape) if name == PAINTED_CLIP else state
            elif name == "sh":
                self._paint(PATH, _EVERYWHERE, state.clip)
            elif name == INLINE_IMAGE:
                self._paint(IMAGE, _UNIT_SQUARE, state.clip)
            elif name == "Do":
                self._do(step, drawing)
            elif name == "q":
                saved.append(state)
                self.content.append(b"q")
            elif name == "Q" and saved:
                state = saved.pop()
                self.content.append(b"Q")
            elif name in (OLD_MARK, "BDC"):
                drawing.has_marks = True
            else:
                state = self._changed(state, operation, drawing.resources)
            step.paints = range(start, len(self._paints))
            drawing.steps.append(step)
        self.content += [b"Q"] * len(saved)

    def paints(self, found: Sketched) -> Paints:
        everywhere = [-np.inf, -np.inf, np.inf, np.inf]
        shapes = np.tile(everywhere, (len(self._shape_clips) + 1, 1))  # the last is UNCLIPPED
        shapes[found.shape_numbers] = found.shape_boxes
        for shape, clip in enumerate(self._shape_clips):  # a clip comes before all that it cuts
            if clip != UNCLIPPED:
                shapes[shape, :2] = np.maximum(shapes[shape, :2], shapes[clip, :2])
                shapes[shape, 2:] = np.minimum(shapes[shape, 2:], shapes[clip, 2:])
        kinds, own_shapes, steps = np.array(self._paints, int).reshape(-1, 3).T
        boxes, glyphs = shapes[own_shapes], np.flatnonzero(kinds == GLYPH)
        visible = boxes.copy()
        visible[glyphs, :2] = np.maximum(boxes[glyphs, :2], found.glyph_boxes[:, :2])
        visible[glyphs, 2:] = np.minimum(boxes[glyphs, 2:], found.glyph_boxes[:, 2:])
        boxes[glyphs] = found.glyph_boxes
        is_away = (visible[:, 2:] < visible[:, :2]).any(axis=1) | np.isinf(boxes).any(axis=1)
        boxes[np.isinf(boxes)] = 0
        origins, directions = np.zeros((2, len(kinds), 2))
        origins[glyphs], directions[glyphs] = found.origins, found.directions
        texts = np.full(len(kinds), "", object)
        texts[glyphs] = found.texts
        return Paints(kinds, boxes, is_away, steps, texts.tolist(), origins, directions)


def paints_of(sketches: Sequence[Sketch], frames: Sequence[Frame]) -> list[Paints]:
    """Of some pages at once, so that PDFium loads their fonts once."""
    file = io.BytesIO()
    with pikepdf.new() as pdf:
        for sketch, frame in zip(sketches, frames, strict=True):
            fonts = {f.name: f.dictionary for f in sketch.fonts if f.dictionary is not None}
            page = Dictionary(
                Type=Name.Page,
                MediaBox=list(frame.user_box),
                Resources={"/Font": {name: pdf.copy_foreign(f) for name, f in fonts.items()}},
                Contents=pdf.make_stream(b"\n".join(sketch.content)),
            )
            pdf.pages.append(pikepdf.Page(pdf.make_indirect(page)))
        pdf.save(file, compress_streams=False)
    found = read_sketches(file.getvalue(), frames)
    return [sketch.paints(each) for sketch, each in zip(sketches, found, strict=True)]
