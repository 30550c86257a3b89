"""The result types. Their fields are the JSON keys of docs/output.md."""

from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from layoutcli.errors import InputError
from layoutcli.geometry import Box
from layoutcli.labels import LABELS
from layoutcli.options import Options
from layoutcli.results.cells import rows_of
from layoutcli.results.codec import Record, described, to_record
from layoutcli.results.spans import Span
from layoutcli.results.structure import Bookmark, StructureBlock
from layoutcli.version import __version__

SCHEMA = "layoutcli/1"
PACKAGED = "wren"
# Codes of the warnings that say that printed words are missing from a page.
LACKS_OCR = ("no_text", "partial_text")
UNREADABLE, ILLEGIBLE = "unreadable_script", "illegible_text"
WORDS_MISSING = (*LACKS_OCR, UNREADABLE, ILLEGIBLE)
CORRECTIONS = "corrections"  # stands for the model in a result that was made with --from
OCR_OFF_BY_DEFAULT = ("0.1.0", "0.2.0")  # versions

if TYPE_CHECKING:
    Label = str
else:
    Label = Literal[LABELS]
Count = Annotated[int, described(minimum=0)]
Length = Annotated[float, described(minimum=0)]
Share = Annotated[float, described(minimum=0, maximum=1)]
Hash = Annotated[str, described(pattern="^[0-9a-f]{64}$")]
QuarterTurn = Annotated[int, described(enum=[0, 90, 180, 270])]
# A word that the file has no text for, as a scan's or a drawn tick: its letters, the two ends of
# its baseline on the displayed page, and its size.
UnwrittenWord = tuple[str, tuple[float, float, float, float], float]


@dataclass(frozen=True, slots=True)
class Notice:
    """A warning or an error."""

    code: str
    message: str
    region: Count | None = None  # the one that a warning is about, if not the whole page

    @classmethod
    def of(cls, error: InputError) -> "Notice":
        return cls(error.code, error.message)

    def as_error(self) -> InputError:
        return InputError(self.code, self.message)


@dataclass(frozen=True, slots=True)
class Cell:
    """One cell of a table. Rows and columns count from 0."""

    row: Count
    column: Count
    row_span: int
    column_span: int
    header: bool
    box: Box
    text: str
    spans: tuple[Span, ...] = ()
    number: int | float | None = None  # when the text is one beyond doubt


@dataclass(frozen=True, slots=True)
class Field:
    """A label and its value, as on a form or an invoice."""

    label: str
    value: str
    label_box: Box
    value_box: Box


@dataclass(frozen=True, slots=True)
class Style:
    """The type in which most of a region's words are set."""

    size: float
    bold: bool
    italic: bool = False
    fixed_pitch: bool = False
    lead: Count = 0  # characters at the start of the text that are bold, where the rest is not


@dataclass(frozen=True, slots=True, kw_only=True)
class Region:
    ALWAYS: ClassVar = ("parent",)

    id: Count
    label: Label
    model_label: str | None = None
    score: Share | None
    box: Annotated[Box, described(description="x0, y0, x1, y1")]
    order: Count
    parent: Count | None = None
    recovered: bool = False
    text: str | None = None
    cells: tuple[Cell, ...] | None = None
    style: Style | None = None
    lines: tuple[Box, ...] = ()  # one for each line of `text`
    spans: tuple[Span, ...] = ()
    latex: str | None = None  # of a formula
    alt: str | None = None  # of a picture
    fields: tuple[Field, ...] = ()

    def rows(self) -> list[list[str]]:
        """A table's cells as lists of one length, ready for `pandas.DataFrame`."""
        return rows_of(self.cells or ())


@dataclass(frozen=True, slots=True)
class Page:
    """One page's layout or, when `error` is set, the reason that it has none."""

    ALWAYS: ClassVar = (
        "width", "height", "unit", "rotation", "dpi", "text_layer", "warnings", "regions",
    )  # fmt: skip

    page: Annotated[int, described(minimum=1)]
    width: Length = 0.0
    height: Length = 0.0
    unit: Annotated[str, described(enum=["pt", "px"])] = "pt"
    rotation: QuarterTurn = 0
    dpi: Length | None = None
    text_layer: Annotated[str, described(enum=["native", "ocr", "unreadable", "none"])] = "none"
    warnings: tuple[Notice, ...] = ()
    regions: tuple[Region, ...] = ()
    error: Notice | None = None
    user_unit: float = 1.0
    turned: QuarterTurn = 0  # clockwise, from the displayed page to the upright one
    skew: float = 0.0  # the further degrees clockwise by which a crooked scan was straightened
    ocr: bool = False
    printed_page: str | None = None
    unwritten: tuple[UnwrittenWord, ...] = field(default=(), compare=False, repr=False)  # for `tag`


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Everything that can change a result."""

    ALWAYS: ClassVar = ("version",)

    version: str = field(default=__version__, compare=False)
    model: str
    model_sha256: Hash
    card_sha256: Hash | None = None  # only for a model that is not built in
    device: str
    options: Options
    ocr_model: str | None = None  # only with --ocr

    def as_dict(self) -> Record:
        """As in the JSON, where the options stand beside the rest."""
        record = to_record(self)
        options: Record = record.pop("options")
        return record | options

    def _choices(self) -> Record:
        options = {f.name: getattr(self.options, f.name) for f in fields(Options) if f.compare}
        chosen = {"device": self.device} | options | {"ocr_model": self.ocr_model}
        return chosen | {"labels": options["labels"] and list(options["labels"])}

    def changes_from(self, earlier: "Settings") -> list[str]:
        """What differs in effect: neither the tool's version nor the model's path does."""
        old, new = earlier._choices(), self._choices()
        changes = [f"{key} was {old[key]}, is {new[key]}" for key in new if old[key] != new[key]]
        if not self.same_model(earlier):
            was, now = (f"{s.model} ({s.model_sha256[:12]})" for s in (earlier, self))
            changes.insert(
                0, f"model was {was}, is {now}" if was != now else "the model's card changed"
            )
        return changes

    def conflicts_with(self, earlier: "Settings") -> list[str]:
        """Why their results cannot be mixed. New weights for wren are no change of settings."""
        if self.is_upgrade_of(earlier) or self.has_other_corrections(earlier):
            earlier = replace(earlier, model_sha256=self.model_sha256)
        if self.adds_ocr_to(earlier):
            earlier = replace(earlier, options=replace(earlier.options, ocr="auto"))
        if self.version != earlier.version:  # the reader of scans comes with the tool too
            earlier = replace(earlier, ocr_model=self.ocr_model)
        return self.changes_from(earlier)

    def has_other_corrections(self, earlier: "Settings") -> bool:
        """Both are from corrections, which have been edited since."""
        return self.options.corrected and earlier.options.corrected and not self.same_model(earlier)

    def adds_ocr_to(self, earlier: "Settings") -> bool:
        """The same command read no scans then, and does now."""
        was_default = earlier.version in OCR_OFF_BY_DEFAULT and earlier.options.ocr == "off"
        return was_default and self.options.ocr == "auto" and self.options.text

    def is_upgrade_of(self, earlier: "Settings") -> bool:
        """Both are the packaged model, with other weights: a new version of the tool."""
        is_packaged = all(s.model == PACKAGED and not s.card_sha256 for s in (self, earlier))
        return is_packaged and not self.same_model(earlier)

    def same_model(self, other: "Settings") -> bool:
        return (self.model_sha256, self.card_sha256) == (other.model_sha256, other.card_sha256)


@dataclass(frozen=True)
class Document:
    """One input's pages or, when `error` is set, the reason that it could not be opened."""

    source: str
    source_sha256: Hash | None = None
    page_count: Count = 0
    settings: Settings | None = None
    pages: tuple[Page, ...] = ()
    error: Notice | None = None
    structure: tuple[StructureBlock, ...] | None = None
    bookmarks: tuple[Bookmark, ...] = field(default=(), compare=False, repr=False)  # never saved

    @property
    def warnings(self) -> tuple[tuple[int, Notice], ...]:
        """Each with the number of its page."""
        return tuple((page.page, warning) for page in self.pages for warning in page.warnings)

    @property
    def ok(self) -> bool:
        return self.error is None and all(page.error is None for page in self.pages)
