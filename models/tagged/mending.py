"""From tags to truth. Authors tag almost anything as a paragraph, so little is taken on trust."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from statistics import median

from layoutcli.geometry import Box, area, gap, grown, share_inside, union, x_overlap, y_overlap
from models.tagged.tags import Element, Mark

UNKNOWN = "unknown"  # the box is right, and the label is not taught
AIR = 1.0  # pt around text
MARGIN = 0.1  # of the page's height: where running lines stand
SMALLEST_PICTURE = 18 * 18
MOSTLY = 0.85  # of the characters: a number or a stop may be in another font
BULLET = re.compile(r"[•●○◦▪■►➢✓\ue000-\uf8ff]")
NUMBERED = re.compile(r"\(?(\d{1,3}|[a-zA-Z]|[ivx]+)[.)]\s|[-–o*]\s|\[\d")
CAPTION = re.compile(
    r"(?i:figure|fig\.|table|exhibit|chart)\s*[A-Z]?-?\d[\d.-]*(?![\d.-]*\d)\s*[.:–—A-Z-]"
)
LEADER = re.compile(r"\.{6}|_{6}")


class Untrusted(Exception):
    """The tags do not describe this page."""


@dataclass(frozen=True)
class Piece:
    label: str
    box: Box
    runs: tuple[Mark, ...] = ()

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs).strip()

    @property
    def size(self) -> float:
        return _type_size(self.runs)

    @property
    def lines(self) -> list[Box]:
        lines: list[Box] = []
        for box in sorted((run.box for run in self.runs), key=lambda box: box[1]):
            if lines and y_overlap(lines[-1], box) > -1:
                box = union((lines.pop(), box))
            lines.append(box)
        return lines


def _type_size(runs: tuple[Mark, ...]) -> float:
    return median([run.size for run in runs for _ in run.text] or [0])


def _tagged_pieces(marks: list[Mark]) -> list[Piece]:
    groups: defaultdict[Element, list[Mark]] = defaultdict(list)
    for mark in marks:
        if mark.element:
            groups[mark.element].append(mark)
    pieces = []
    for element, members in groups.items():
        runs = tuple(mark for mark in members if mark.text)
        if element.label == "picture":
            pieces.append(Piece("picture", union(mark.box for mark in members)))
        elif runs:
            pieces.append(Piece(element.label, grown(union(run.box for run in runs), AIR), runs))
    return [piece for piece in pieces if piece.runs or area(piece.box) > SMALLEST_PICTURE]


def _with_its_rules(table: Piece, marks: list[Mark]) -> Piece:
    """A table's rules are seldom tagged. They are the paths that touch it, and those they touch."""
    paths, box = [mark.box for mark in marks if not mark.text and not mark.is_image], table.box
    within = grown(box, 60)
    for _ in range(3):
        near = (path for path in paths if gap(path, box) < 3 and share_inside(path, within) > 0.8)
        box = union((box, *near))
    if not any(
        y_overlap(a.box, b.box) > 0 > x_overlap(a.box, b.box) + 8 for a, b in pairwise(table.runs)
    ):
        raise Untrusted("a table of one column is only a frame")
    return replace(table, box=box)


def _running_lines(loose: list[Mark], height: float) -> list[Piece]:
    """Untagged text is allowed only in the margins, where it is a header or a footer."""
    pieces: list[Piece] = []
    for run in sorted(loose, key=lambda run: run.box):
        _, top, _, bottom = run.box
        if bottom > MARGIN * height and top < (1 - MARGIN) * height:
            raise Untrusted("untagged text")
        joined = [
            piece
            for piece in pieces
            if x_overlap(piece.box, run.box) > -1.5 * run.size
            and y_overlap(piece.box, run.box) > -0.5 * run.size
        ]
        runs = (*(other for piece in joined for other in piece.runs), run)
        label = "page_header" if top < height / 2 else "page_footer"
        pieces = [piece for piece in pieces if piece not in joined]
        pieces.append(Piece(label, grown(union(run.box for run in runs), AIR), runs))
    return pieces


def _mended_label(piece: Piece, body_size: float, height: float) -> str:
    if piece.label not in ("text", "section_header", "list_item"):
        return piece.label
    text, is_short = piece.text, len(piece.lines) <= 2
    is_bold = sum(len(run.text) for run in piece.runs if run.bold) > MOSTLY * len(text)
    stands_out = is_bold or piece.size > 1.12 * body_size
    if CAPTION.match(text):
        return "caption"
    if BULLET.match(text):
        return "list_item"
    _, top, _, bottom = piece.box
    if is_short and (top > (1 - MARGIN) * height or bottom < 0.8 * MARGIN * height):
        return UNKNOWN
    if piece.label == "section_header":
        return piece.label if is_short and piece.size < 2 * body_size else UNKNOWN
    is_sentence = text.endswith((".", ",", ";", ":"))
    if is_short and stands_out:
        is_plain_heading = is_bold and len(piece.lines) == 1 and text[-1].isalpha()
        return "section_header" if is_plain_heading and piece.size < 1.5 * body_size else UNKNOWN
    is_note = piece.size < 0.92 * body_size
    if piece.label == "list_item" and not is_note:
        is_the_rest_of_one = text[0].islower() and not NUMBERED.match(text)
        return "text" if is_the_rest_of_one else piece.label
    return UNKNOWN if is_note or NUMBERED.match(text) or (is_short and not is_sentence) else "text"


def _begins_a_note(run: Mark, note: Piece) -> bool:
    return run.text.strip().isdigit() and run.box[0] < note.box[0] + note.size


def _check_is_one_block(piece: Piece) -> None:
    if LEADER.search(piece.text):
        raise Untrusted("contents or a form, tagged as paragraphs")
    if piece.label == "footnote" and any(_begins_a_note(run, piece) for run in piece.runs[2:]):
        raise Untrusted("several notes under one tag")
    if any(-y_overlap(a, b) > 1.1 * piece.size for a, b in pairwise(piece.lines)):
        raise Untrusted("several paragraphs under one tag")
    for a, b in pairwise(piece.runs[2:]):  # a marker may stand well apart
        if y_overlap(a.box, b.box) > 0 and x_overlap(a.box, b.box) < -4 * piece.size:
            raise Untrusted("columns made with tabs")


def _check_neighbours(a: Piece, b: Piece) -> None:
    if max(share_inside(a.box, b.box), share_inside(b.box, a.box)) > 0.2:
        raise Untrusted("regions overlap")
    is_close = x_overlap(a.box, b.box) > 0 and gap(a.box, b.box) < 0.3 * a.size
    if a.label == b.label == UNKNOWN and is_close and abs(a.size - b.size) < 0.1:
        raise Untrusted("one block, tagged line by line")


def page_truth(marks: list[Mark], size: tuple[float, float]) -> list[tuple[str, Box]]:
    """Raises Untrusted where the tags leave something out or contradict the page."""
    page = (0, 0, *size)
    marks = [mark for mark in marks if share_inside(grown(mark.box, 0.1), page) > 0.5]
    pieces = [
        _with_its_rules(piece, marks) if piece.label == "table" else piece
        for piece in _tagged_pieces(marks)
    ]
    holders = [piece.box for piece in pieces if piece.label in ("picture", "table")]
    loose = [
        mark
        for mark in marks
        if not (mark.element and (mark.text or mark.element.label == "picture"))
        and not any(share_inside(mark.box, box) > 0.7 for box in holders)
    ]
    if any(
        mark.is_image and SMALLEST_PICTURE < area(mark.box) < 0.8 * area(page) for mark in loose
    ):
        raise Untrusted("an untagged picture")
    body_size = _type_size(tuple(run for p in pieces if p.label != "table" for run in p.runs))
    for piece in pieces:
        if piece.label not in ("table", "picture", "document_index"):
            _check_is_one_block(piece)
    pieces = [replace(piece, label=_mended_label(piece, body_size, size[1])) for piece in pieces]
    pieces += _running_lines([mark for mark in loose if mark.text], size[1])
    for pair in combinations(pieces, 2):
        _check_neighbours(*pair)
    if sum(piece.label == "document_index" for piece in pieces) > 1:
        raise Untrusted("paragraphs tagged as contents")
    if len(pieces) < 2:
        raise Untrusted("next to nothing is tagged")
    return [(piece.label, piece.box) for piece in pieces]
