"""A block while it is being made, and the regions that it starts from."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from layoutcli.geometry import Box, Placed
from layoutcli.labels import WRAPPERS
from layoutcli.results.types import Page, Region, Style

KIND_OF = {
    "title": "heading",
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
HEADINGS = ("title", "heading")
FLOATS = ("figure", "table", "caption", "note")  # the text goes on around these
LEADING = 1.2  # ems from line to line
NEXT_LINE, DOUBLE_SPACED = 0.7, 1.6  # ems between the boxes of two lines of one paragraph
LARGER = 1.12  # type this many times the body's stands out by its size
SAME_SIZE = 0.06
SAME_GUESSED_SIZE = 0.15
PROSE_WORDS = 20
CELL_GAP = " | "  # in the text of a table
_DESCENDER = re.compile(r"[gjpqy(),;/]|[^\x00-\u024f]")


@dataclass(frozen=True, slots=True, eq=False)
class Part(Placed):
    """A region, with its box on the upright page.

    Under `--coords pdf` the page's origin is not known, so no rule measures from the paper's edge.
    """

    page: int
    region: Region
    box: Box
    style: Style
    is_guessed: bool  # the size was judged from a box, and the weight is not known

    def has_size_of(self, other: "Part", slack: float = SAME_SIZE) -> bool:
        slack = SAME_GUESSED_SIZE if self.is_guessed or other.is_guessed else slack
        return abs(self.style.size - other.style.size) <= slack * other.style.size


@dataclass(frozen=True, slots=True, eq=False)
class Draft:
    kind: str
    text: str  # in the page's lines, until they are reflowed
    parts: tuple[Part, ...]
    level: int | None = None
    marker: str | None = None
    caption: Part | None = None  # the first part of the caption's draft
    starts: tuple[int, ...] = ()  # where in `text` each part begins, when they follow each other
    is_run_in: bool = False  # a heading that is the opening words of its paragraph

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

    @property
    def line(self) -> str:
        return " ".join(self.text.split())

    @property
    def word_count(self) -> int:
        """Two characters count for a word in scripts that have no spaces."""
        unspaced = 0 if self.text.isascii() else len(re.findall("[\u2e80-\u9fff]", self.text))
        return len(self.text.split()) + unspaced // 2

    @property
    def is_prose(self) -> bool:
        return self.kind in ("paragraph", "list_item") and self.word_count >= PROSE_WORDS

    def called(self, kind: str) -> "Draft":
        return replace(self, kind=kind)

    def is_larger_than(self, body: Style) -> bool:
        return self.style.size > LARGER * body.size

    def stands_out_from(self, body: Style) -> bool:
        is_bolder = self.style.bold and not body.bold
        return self.is_larger_than(body) or (is_bolder and self.style.size > body.size / LARGER)


def _guessed_style(text: str, box: Box) -> Style:
    """For a result that records no style: the size that would fill the box with these lines."""
    _, top, _, bottom = box
    *above, last = text.split("\n")
    ems = LEADING * len(above) + (LEADING if _DESCENDER.search(last) else 1)
    return Style(max(bottom - top, 1) / ems, bold=False)


def _upright_boxes(page: Page, coords: str) -> list[Box]:
    if coords == "page" and not page.turned:
        return [region.box for region in page.regions]
    from layoutcli.pages.frame import Frame, as_boxes, turned  # spares most runs numpy's import

    size = (page.width, page.height)
    width, height = size[::-1] if page.rotation % 180 else size
    frame = Frame((0, 0, width, height), page.rotation)
    boxes = frame.from_coords([region.box for region in page.regions], coords)
    return as_boxes(turned(boxes, size, page.turned))


def page_drafts(page: Page, coords: str) -> list[Draft]:
    """One for each region, less the empty wrappers."""
    drafts = []
    for region, box in zip(page.regions, _upright_boxes(page, coords), strict=True):
        text = (region.text or "").rstrip()
        text = text if region.label == "code" else re.sub(r"\s*\n\s*", "\n", text.lstrip())
        if text or region.label not in WRAPPERS:
            is_known = region.style is not None and region.style.size > 0
            style = region.style if region.style and is_known else _guessed_style(text, box)
            part = Part(page.page, region, box, style, not is_known or page.ocr)
            drafts.append(Draft(KIND_OF.get(region.label, "paragraph"), text, (part,)))
    return drafts


def body_style(drafts: Sequence[Draft]) -> Style:
    """The type of most of the running text."""
    weights = Counter[Style]()
    for draft in [d for d in drafts if d.kind in ("paragraph", "list_item") and d.text] or drafts:
        weights[replace(draft.style, size=round(2 * draft.style.size) / 2)] += len(draft.text)
    return max(weights, key=weights.__getitem__, default=Style(10, bold=False))


def by_page(drafts: Iterable[Draft]) -> list[list[Draft]]:
    return [list(group) for _, group in groupby(drafts, key=lambda draft: draft.page)]


def merged(run: Sequence[Draft], text: str, starts: Sequence[int] = ()) -> Draft:
    """The first of the run, with the parts of all."""
    parts = tuple(part for draft in run for part in draft.parts)
    return replace(run[0], text=text, parts=parts, starts=tuple(starts))
