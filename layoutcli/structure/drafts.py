"""A block while it is being made, and the regions that it starts from."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from layoutcli.geometry import Box, Placed, gap, union
from layoutcli.results.structure import PICTURED, RegionRef
from layoutcli.results.types import Cell, Document, Page, Region, Style
from layoutcli.structure.older_results import completed
from layoutcli.text.styled import Styled, stacked

KIND_OF = {
    "title": "title",
    "section_header": "heading",
    "list_item": "list_item",
    "checkbox_selected": "list_item",
    "checkbox_unselected": "list_item",
    "table": "table",
    "picture": "figure",
    "caption": "caption",
    "footnote": "note",
    "code": "code",
    "formula": "formula",
    "document_index": "contents",
}
EDGE_OF = {"page_header": "header", "page_footer": "footer"}
HEADINGS = ("title", "heading")
FLOWING = ("paragraph", "list_item")
FLOATS = ("figure", "table", "caption", "note")  # the text goes on around these
NEXT_LINE, DOUBLE_SPACED = 0.7, 1.6  # ems between the boxes of two lines of one paragraph
LARGER = 1.12  # type this many times the body's stands out by its size
FAR_LARGER = 1.4  # and this many, as a title does
SAME_SIZE, SAME_GUESSED_SIZE = 0.06, 0.15  # shares of the size
PROSE_WORDS = 20
SENTENCE_WORDS = 7
REACH = 2  # pages: a header comes again on the next page, or on the next of its side
REPEATS = 3  # so many pages show a habit
MOST_PAGES = 0.6


@dataclass(frozen=True, slots=True, eq=False)
class Part(Placed):
    """A region, or some of its lines, with boxes on the upright page."""

    page: int
    region: Region
    box: Box
    lines: tuple[Box, ...]
    style: Style
    is_guessed: bool  # the size was judged from a box, and the weight is not known
    paper: tuple[float, float]  # the upright page's width and height

    @property
    def reference(self) -> RegionRef:
        return RegionRef(self.page, self.region.id)

    def has_size_of(self, other: "Part", slack: float = SAME_SIZE) -> bool:
        slack = SAME_GUESSED_SIZE if self.is_guessed or other.is_guessed else slack
        return abs(self.style.size - other.style.size) <= slack * other.style.size


@dataclass(frozen=True, eq=False)
class Draft:
    kind: str
    content: Styled  # in the page's lines, until they are reflowed
    parts: tuple[Part, ...]
    furniture: str | None = None  # "header" or "footer"
    level: int | None = None
    marker: str | None = None
    caption: Part | None = None  # the first part of the caption's draft
    cells: tuple[Cell, ...] = ()
    starts: tuple[int, ...] = ()  # where in the text each part begins, when they follow each other
    is_run_in: bool = False  # a heading that is the opening words of its paragraph

    @property
    def text(self) -> str:
        return self.content.text

    @property
    def first(self) -> Part:
        return self.parts[0]

    @property
    def last(self) -> Part:
        return self.parts[-1]

    @property
    def page(self) -> int:
        return self.first.page

    @property
    def label(self) -> str:
        return self.first.region.label

    @property
    def style(self) -> Style:
        return self.first.style

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def line(self) -> str:
        return " ".join(self.text.split())

    @cached_property
    def word_count(self) -> int:
        """Two characters count for a word in scripts that have no spaces."""
        unspaced = 0 if self.text.isascii() else len(re.findall("[\u2e80-\u9fff]", self.text))
        return len(self.text.split()) + unspaced // 2

    @property
    def is_prose(self) -> bool:
        return self.kind in FLOWING and self.word_count >= PROSE_WORDS

    @property
    def has_fields(self) -> bool:
        """Whether it is labels with their values, and no paragraph that opens with "Summary:"."""
        return len(self.lines) <= 2 * len(self.first.region.fields)

    def is_larger_than(self, body: Style) -> bool:
        return self.style.size > LARGER * body.size

    def stands_out_from(self, body: Style) -> bool:
        is_bolder = self.style.bold and not body.bold
        return self.is_larger_than(body) or (is_bolder and self.style.size > body.size / LARGER)

    def cut(self, start: int, end: int | None = None) -> "Draft":
        """Some of its text, with the box of the lines that hold it, and their weight."""
        piece = self.text[start:end]
        start += len(piece) - len(piece.lstrip())
        content = self.content[start : start + len(piece.strip())]
        if len(self.parts) > 1:
            return replace(self, content=content)
        part, above = self.first, self.text.count("\n", 0, start)
        lines = part.lines[above : above + content.text.count("\n") + 1] or part.lines[-1:]
        if len(lines) < len(part.lines):
            part = replace(part, lines=lines, box=union(lines))
        if any(span.bold for span in self.content.spans):
            bold = sum(span.end - span.start for span in content.spans if span.bold)
            part = replace(part, style=replace(part.style, bold=bold > len(content) / 2))
        return replace(self, content=content, parts=(part,))

    def cut_at(self, starts: Sequence[int]) -> list["Draft"]:
        """In pieces, given where each but the first begins."""
        ranges = zip([0, *starts], [*starts, None], strict=True)
        return [self.cut(start, end) for start, end in ranges] if starts else [self]

    def line_starts(self) -> list[int]:
        """Where each line but the first begins."""
        return [found.end() for found in re.finditer("\n", self.text)]


def upright(page: Page, coords: str) -> tuple[list[Region], tuple[float, float]]:
    """The page's regions in page coordinates, with the page turned upright; and its size then.

    Under `--coords pdf` the origin is not recorded, and is taken to be the page's corner.
    """
    size = (page.width, page.height)
    if coords == "page" and not page.turned:
        return list(page.regions), size
    from layoutcli.pages.frame import Frame, as_boxes, turned  # spares most runs numpy's import

    width, height = size[::-1] if page.rotation % 180 else size
    frame = Frame((0, 0, width, height), page.rotation)
    regions = []
    for region in page.regions:
        boxes = frame.from_coords([region.box, *region.lines], coords)
        box, *lines = as_boxes(turned(boxes, size, page.turned))
        regions.append(replace(region, box=box, lines=tuple(lines)))
    return regions, size[::-1] if page.turned % 180 else size


def _written(region: Region) -> tuple[Styled, tuple[Box, ...]]:
    """Its text and lines, less empty lines and characters that another span's LaTeX holds."""
    content = Styled(region.text or "", region.spans)
    if region.label == "code":
        return content[: len(content.text.rstrip())], region.lines
    if region.latex == "":
        return Styled(), (region.box,)
    content = content.edited(
        (span.start, span.end, "\n" * content.text.count("\n", span.start, span.end))
        for span in content.spans
        if span.latex == ""
    )
    lines = zip(region.lines, content.text.split("\n"), strict=True)
    boxes = tuple(box for box, line in lines if line.strip())
    gaps = re.finditer(r"[^\S\n]+\n\s*|\n\s+", content.text)
    return content.edited((*found.span(), "\n") for found in gaps).strip(), boxes or (region.box,)


def _with_whole_formulas(drafts: list[Draft]) -> list[Draft]:
    """A region such as an equation's number is part of the formula whose LaTeX holds it."""
    pieces = [draft for draft in drafts if draft.first.region.text and not draft.text]
    whole = [draft for draft in drafts if draft not in pieces]
    formulas = [at for at, draft in enumerate(whole) if draft.first.region.latex]
    for piece in pieces if formulas else ():
        at = min(formulas, key=lambda at: gap(whole[at].first.box, piece.first.box))
        whole[at] = replace(whole[at], parts=(*whole[at].parts, piece.first))
    return whole


def page_drafts(page: Page, coords: str) -> list[Draft]:
    """One for each region that has words or can be shown as a picture, of the kind of its label."""
    regions, paper = upright(page, coords)
    drafts = []
    for saved in regions:
        region = completed(saved)
        assert region.style is not None
        content, lines = _written(region)
        is_guessed = page.ocr or region.style is not saved.style
        part = Part(page.page, region, region.box, lines, region.style, is_guessed, paper)
        kind, edge = KIND_OF.get(region.label, "paragraph"), EDGE_OF.get(region.label)
        if region.latex:  # a matrix may be labelled a table
            drafts.append(Draft("formula", content, (part,)))
        elif region.text or kind in (*PICTURED, "caption"):
            drafts.append(Draft(kind, content, (part,), edge, cells=region.cells or ()))
    return _with_whole_formulas(drafts)


def document_drafts(document: Document) -> list[Draft]:
    coords = document.settings.options.coords if document.settings else "page"
    return [draft for page in document.pages for draft in page_drafts(page, coords)]


def body_style(drafts: Sequence[Draft]) -> Style:
    """The type of most of the running text or, where there is none, of most of all text."""
    flowing = [draft for draft in drafts if draft.kind in FLOWING]
    weights = Counter[Style]()
    for draft in flowing if any(draft.is_prose for draft in flowing) else drafts:
        size = round(2 * draft.style.size) / 2
        weights[replace(draft.style, size=size, lead=0)] += len(draft.text)
    return max(weights, key=weights.__getitem__, default=Style(10, bold=False))


def by_page(drafts: Iterable[Draft]) -> list[list[Draft]]:
    return [list(group) for _, group in groupby(drafts, key=lambda draft: draft.page)]


def pages_near(page: int) -> list[int]:
    return [page + step for step in range(-REACH, REACH + 1) if step]


def merged(run: Sequence[Draft], content: Styled | None = None) -> Draft:
    """The first of the run, with the parts of all; and their texts, unless another is given."""
    if content is None:
        content = stacked(draft.content for draft in run if draft.text)
    return replace(run[0], content=content, parts=tuple(p for draft in run for p in draft.parts))
