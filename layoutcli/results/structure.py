"""A document's structure. The fields of its blocks are the JSON keys of docs/structure.md."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from layoutcli.errors import UsageError
from layoutcli.geometry import Box
from layoutcli.results.codec import described
from layoutcli.results.spans import Span

KINDS = (
    "title",
    "heading",
    "paragraph",
    "list_item",
    "table",
    "figure",
    "caption",
    "note",
    "code",
    "formula",
    "contents",
)
PICTURED = ("figure", "table", "formula")  # these are blocks even without a word
CHECKED, UNCHECKED = "☒", "☐"  # the markers of items that are checkboxes
CHUNK_SIZE, SMALLEST_CHUNK_SIZE = 1500, 20  # characters
FURNITURE_MODES = ("once", "drop", "keep")


@dataclass(frozen=True, slots=True)
class Bookmark:
    """One entry of the outline that a PDF viewer shows beside the pages."""

    title: str
    level: int  # from 1, the outermost
    page: int | None = None  # None when it leads to no page of this file


@dataclass(frozen=True, slots=True)
class RegionRef:
    page: int
    id: int


@dataclass(frozen=True, slots=True)
class NoteMark:
    """The characters `text[start:end]` of a block refer to the block `note`."""

    note: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class StructureBlock:
    """One thing to a reader. Blocks name each other by `id`, their place in the structure."""

    ALWAYS: ClassVar = ("section",)

    id: int
    kind: Annotated[str, described(enum=list(KINDS))]
    text: str
    regions: tuple[RegionRef, ...]
    section: int | None = None  # the heading that the block stands under
    level: int | None = None  # of a heading or a list item, from 1
    marker: str | None = None  # a list item's bullet or number, or a note's mark
    caption: int | None = None
    marks: tuple[NoteMark, ...] = ()
    starts: tuple[int, ...] = ()  # where in `text` each region begins, if one goes on from another
    spans: tuple[Span, ...] = ()
    latex: str | None = None  # of a formula
    alt: str | None = None  # of a figure
    # A line in the margin that no page nearby repeats, such as an invoice's number.
    furniture: Annotated[str, described(enum=["header", "footer"])] | None = None


@dataclass(frozen=True, slots=True)
class Citation:
    """A region, and where it is."""

    page: int
    id: int
    box: Box
    printed_page: str | None = None


@dataclass(frozen=True, slots=True)
class Chunk:
    ALWAYS: ClassVar = ("id", "source_sha256", "kinds", "printed_page")

    source: str
    text: str
    headings: tuple[str, ...]  # outermost first
    regions: tuple[Citation, ...]
    id: str = ""  # a UUID, from the source, its content, and the chunk's place and text
    source_sha256: str | None = None
    kinds: tuple[str, ...] = ()  # of its blocks, each once
    printed_page: str | None = None  # of the page on which it begins


def check_chunk_size(size: int, flag: str = "--chunk-size") -> None:
    if size < SMALLEST_CHUNK_SIZE:
        raise UsageError(f"{flag} {size}: must be at least {SMALLEST_CHUNK_SIZE}")
