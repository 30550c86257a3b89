"""Writes a page's content again, with each paint inside the marked content that it belongs to."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import accumulate, count, pairwise
from operator import or_

import pikepdf
from pikepdf import Dictionary, Name

from layoutcli.arrays import Floats
from layoutcli.pages.dictionaries import PdfObject
from layoutcli.tagging.drawing import Drawing, DrawingStep
from layoutcli.tagging.elements import DECORATION, Mark
from layoutcli.tagging.spaces import Spacer
from layoutcli.tagging.text_layer import SPACE, InvisibleFont

CLOSERS = {"q": "Q", "BT": "ET", "BDC": "EMC"}
BRACKETS = frozenset([*CLOSERS, *CLOSERS.values()])
# Thousandths of an em, far less than a pixel: they undo a rounding that a cut has changed.
NUDGES = (b"", b"0.01", b"-0.01", b"0.04", b"-0.04")
NOT_COPIED = ("/Length", "/Filter", "/DecodeParms", "/StructParent", "/StructParents")


@dataclass(eq=False)
class TextCut:
    """An operation that shows text in several pieces. A page may draw otherwise for that."""

    whole: bytes
    pieces: list[tuple[bytes, bytes, bytes]]  # each a change of marks, what TJ takes, and a space
    marks: list[Mark]  # of the pieces
    boxes: Floats  # of its glyphs
    attempt: int = 0  # the number of a nudge; after the last one it is left whole

    @property
    def is_whole(self) -> bool:
        return self.attempt >= len(NUDGES)

    @property
    def merges(self) -> bool:
        """Whether one element has the text of others."""
        return self.is_whole and len({mark for mark in self.marks if not mark.is_artifact}) > 1

    def __bytes__(self) -> bytes:
        if self.is_whole:
            pairs = zip(self.marks, self.pieces, strict=True)
            _, longest = max(pairs, key=lambda pair: (not pair[0].is_artifact, len(pair[1][1])))
            return b"\n".join(piece[0] + self.whole * (piece is longest) for piece in self.pieces)
        return b"\n".join(
            b"%b[%b %b]TJ%b" % (marks, NUDGES[self.attempt] * (number == 1), shown, space)
            for number, (marks, shown, space) in enumerate(self.pieces)
        )


@dataclass
class MarkedStream:
    stream: PdfObject
    chunks: list[bytes | TextCut] = field(default_factory=list)

    @property
    def cuts(self) -> list[TextCut]:
        return [chunk for chunk in self.chunks if isinstance(chunk, TextCut)]

    def save(self) -> None:
        self.stream.write(b"\n".join(filter(None, map(bytes, self.chunks))))


def _group_ends(steps: Sequence[DrawingStep]) -> dict[int, int]:
    """For each q, BT and BDC the place of what closes it, unless another such pair crosses it."""
    ends, unclosed = {}, list[int]()
    for at, step in enumerate(steps):
        if (name := step.operation.name) in CLOSERS:
            unclosed.append(at)
        elif name in BRACKETS:
            if unclosed and CLOSERS[steps[unclosed[-1]].operation.name] == name:
                ends[unclosed.pop()] = at
            else:
                unclosed.clear()
    return ends


@dataclass(frozen=True)
class Tools:
    """What the pages of one file share."""

    pdf: pikepdf.Pdf
    font: InvisibleFont
    spacer: Spacer | None  # None leaves the file's fonts as they are


class PageMarker:
    """MCIDs run on through the page's forms, as some readers do not tell the streams apart."""

    def __init__(
        self, tools: Tools, marks: Mapping[int, Mark], spaced: Set[int], boxes: Floats
    ) -> None:
        self.tools, self.spaced, self.boxes = tools, spaced, boxes
        self.marks = [marks.get(paint, DECORATION) for paint in range(len(boxes))]
        self._runs = [0, *accumulate(a is not b for a, b in pairwise(self.marks))]
        self.ids = count()
        self.streams: list[MarkedStream] = []

    def only_mark(self, paints: range) -> Mark | None:
        is_one = paints and self._runs[paints[0]] == self._runs[paints[-1]]
        return self.marks[paints[0]] if is_one else None

    def write(self, drawing: Drawing, first: Sequence[tuple[Mark, bytes]]) -> None:
        """Gives the page its new content. `first` is drawn before it, each part in its mark."""
        writer = _StreamWriter(self, drawing, self.tools.pdf.make_stream(b""), None)
        for mark, data in first:
            writer.chunks.append(writer.switch(mark) + data)
        drawing.holder.Contents = writer.write()

    def copy_of(self, drawing: Drawing) -> PdfObject:
        """A copy of the form XObject, since one with marks can serve one place only."""
        copy = self.tools.pdf.make_stream(b"")
        for key, value in drawing.holder.items():
            if key not in NOT_COPIED:
                copy[key] = value
        return _StreamWriter(self, drawing, copy, copy).write()


class _StreamWriter:
    def __init__(
        self, page: PageMarker, drawing: Drawing, stream: PdfObject, form: PdfObject
    ) -> None:
        self._page, self._drawing, self._form = page, drawing, form
        self._marked = MarkedStream(stream)
        self.chunks = self._marked.chunks
        self._open: Mark | None = None
        self._font_name = b""

    def switch(self, mark: Mark | None) -> bytes:
        """The operations that close the open mark and open this one."""
        if mark is self._open:
            return b""
        data, self._open = b"" if self._open is None else b"EMC\n", mark
        if mark is None or mark.is_artifact:
            return data + (b"" if mark is None else mark.tag + b"\n")
        mark.places.append((self._form, number := next(self._page.ids)))
        return data + b"/%b<</MCID %d>>BDC\n" % (mark.tag, number)

    def _space(self, step: DrawingStep) -> bytes:
        """Operations that show a space after this step's text, and move nothing."""
        font, spacing = step.state.font_operation, step.state.spacing
        if font is None:  # it could not be named again
            return b""
        self._font_name = self._font_name or self._page.tools.font.add_to(self._drawing.resources)
        shown = b" %b %b Tf %bTj %b" % (self._font_name, font.data.split()[1], SPACE, font.data)
        return b" 0 Tc%b %b" % (shown, spacing.data) if spacing else shown

    def _own_space(self, step: DrawingStep) -> bytes | None:
        """The code of a space in the step's font. With Tc, even that would move the next glyph."""
        spacer, font = self._page.tools.spacer, step.state.font.dictionary
        return None if not spacer or font is None or step.state.spacing else spacer.code_in(font)

    def _pieces(self, step: DrawingStep) -> Iterator[tuple[Mark, bytes, bytes]]:
        """Each with its mark, what TJ takes, and the space after it."""
        marks, last, shown = self._page.marks, step.paints[-1], list[bytes]()
        for paint, shift, code in zip(step.paints, step.shifts, step.codes, strict=False):
            ends = paint == last or marks[paint + 1] is not marks[paint]
            is_spaced = paint in self._page.spaced
            if is_spaced and not ends:
                space = self._own_space(step)
                code, ends = code + (space or b""), space is None
            shown.append(b"%b<%b>" % (shift, code.hex().encode()))
            if ends:
                data = b"".join(shown).replace(b"><", b"") + step.shifts[-1] * (paint == last)
                yield marks[paint], data, self._space(step) if is_spaced else b""
                shown = []

    def _add_text(self, step: DrawingStep, switches: bool) -> None:
        page, data, paints = self._page, step.operation.data, step.paints
        if (mark := page.only_mark(paints)) and page.spaced.isdisjoint(paints[:-1]):
            space = self._space(step) if paints[-1] in page.spaced else b""
            self.chunks.append((self.switch(mark) if switches else b"") + data + space)
            return
        found = list(self._pieces(step))
        pieces = [
            (self.switch(mark) if switches else b"", shown, space) for mark, shown, space in found
        ]
        cut = TextCut(
            data, pieces, [mark for mark, _, _ in found], page.boxes[paints.start : paints.stop]
        )
        self.chunks.append(cut if len(pieces) > 1 else bytes(cut))

    def _is_rewritten(self, step: DrawingStep) -> bool:
        """Whether it draws a form that cannot stay as it is, inside one mark."""
        if step.form is None:
            return False
        is_mixed = bool(step.paints) and self._page.only_mark(step.paints) is None
        return step.form.has_marks or is_mixed or not self._page.spaced.isdisjoint(step.paints)

    def _add_form(self, form: Drawing) -> None:
        copy = self._page.copy_of(form)
        name = Name(f"/Tagged{copy.objgen[0]}")
        objects: Dictionary = self._drawing.resources.XObject
        while name in objects:
            name = Name(f"{name}_")
        objects[name] = copy
        self.chunks.append(self.switch(None) + name.unparse() + b" Do")

    def _add(self, step: DrawingStep, switches: bool) -> None:
        if step.codes:
            self._add_text(step, switches)
        elif switches and (step.paints or step.operation.name in BRACKETS):
            self.chunks.append(self.switch(self._page.only_mark(step.paints)) + step.operation.data)
        else:
            self.chunks.append(step.operation.data)

    def write(self) -> PdfObject:
        """A mark stays open over each group that has no other, and never crosses a group's edge.

        It ends with any mark that the file has within it, as poppler reads no further.
        """
        steps = self._drawing.steps
        ends, is_rewritten = _group_ends(steps), list(map(self._is_rewritten, steps))
        is_mark = (step.operation.name == "BDC" for step in steps)
        breaks = [*accumulate(map(or_, is_rewritten, is_mark))]
        settled = -1  # the end of the group that lies in the open mark
        for at, step in enumerate(steps):
            end = ends.get(at)
            if at > settled and end and breaks[end] == breaks[at]:
                paints = range(step.paints.start, steps[end].paints.stop)
                if (mark := self._page.only_mark(paints)) or not paints:
                    self.chunks.append(self.switch(mark or self._open))
                    settled = end
            if step.form and is_rewritten[at]:
                self._add_form(step.form)
            else:
                self._add(step, switches=at > settled)
            if step.operation.name == "EMC":
                self.chunks.append(self.switch(None))
        self.chunks.append(self.switch(None))
        self._marked.save()
        self._page.streams += [self._marked] if self._marked.cuts else []
        return self._marked.stream
