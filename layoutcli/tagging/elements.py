"""The parts of a structure tree while it is being made."""

from dataclasses import dataclass, field

from layoutcli.geometry import Box
from layoutcli.pages.dictionaries import PdfObject


@dataclass(eq=False)
class Mark:
    """Paints that follow each other in the content and in one element. Or a kind of artifact."""

    tag: bytes  # of an element: its role; of an artifact: the whole operation that opens it
    page: int = 0
    # Each stretch of marked content that holds them: its form, or None for the page, and its MCID.
    places: list[tuple[PdfObject, int]] = field(default_factory=list)

    @property
    def is_artifact(self) -> bool:
        return not self.page


DECORATION = Mark(b"/Artifact BMC")
HEADER = Mark(b"/Artifact<</Type/Pagination/Subtype/Header>>BDC")
FOOTER = Mark(b"/Artifact<</Type/Pagination/Subtype/Footer>>BDC")


@dataclass(frozen=True, eq=False)
class AnnotationRef:
    page: int
    dictionary: PdfObject


@dataclass(eq=False)
class Slot:
    """A place among an element's kids, for what one page paints there."""

    role: str
    text: str = ""  # of the block or the cell, on one line and with a space at its end
    kids: list["Element | Mark"] = field(default_factory=list)


@dataclass(eq=False)
class Element:
    role: str
    kids: list["Element | Slot | Mark | AnnotationRef"] = field(default_factory=list)
    alt: str | None = None
    actual_text: str | None = None
    attributes: dict[str, PdfObject] = field(default_factory=dict)
    id: str | None = None

    def add(self, kid: "Element") -> "Element":
        self.kids.append(kid)
        return kid

    def slot(self, text: str = "") -> Slot:
        self.kids.append(slot := Slot(self.role, " ".join(text.split()) + " "))
        return slot


@dataclass(frozen=True)
class Area:
    """A figure or a formula, which takes all that is painted in its box."""

    box: Box
    slot: Slot
    beside: Slot  # for its annotations, which its alternative text would hide


@dataclass
class PageSlots:
    """Where the paints of one page go. Regions are named by their `id`."""

    last: Slot  # for annotations that are near nothing
    stretches: dict[int, list[tuple[int, int, Slot]]] = field(default_factory=dict)  # of its text
    cells: dict[int, list[tuple[Box, Slot]]] = field(default_factory=dict)
    areas: list[Area] = field(default_factory=list)
