"""What a caller can choose about detection, checked once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, ClassVar

from layoutcli.errors import UsageError
from layoutcli.inputs.limits import check_dpi
from layoutcli.inputs.page_ranges import as_ranges
from layoutcli.labels import LABELS
from layoutcli.results.codec import described

FILTERS = ("bilinear", "nearest", "bicubic")
OCR_MODES = ("off", "auto", "always")
WITH_TEXT = "with-text"  # the default of --ocr: auto when text is asked for, and otherwise off
TURNS = ("auto", "0", "90", "180", "270")
COORDS = ("page", "pdf", "normalized")


def check_choice(flag: str, value: str, choices: Sequence[str]) -> str:
    if value not in choices:
        raise UsageError(f"{flag} {value!r}: choose from {', '.join(choices)}")
    return value


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each field is the flag of the same name."""

    ALWAYS: ClassVar = (
        "resize", "antialias", "direct", "dpi", "threshold", "pages", "labels", "coords", "raw",
        "text",
    )  # fmt: skip

    resize: Annotated[str, described(enum=["off", *FILTERS])] = "off"
    antialias: bool = False
    direct: bool = False
    dpi: Annotated[float, described(minimum=0)] | None = None
    threshold: Annotated[float, described(minimum=0, maximum=1)] | None = None
    pages: str | None = None
    labels: Sequence[Annotated[str, described(enum=list(LABELS))]] | None = None
    coords: Annotated[str, described(enum=list(COORDS))] = "page"
    raw: bool = False
    text: bool = False
    password: str | None = field(default=None, repr=False, compare=False)
    ocr: Annotated[str, described(enum=list(OCR_MODES))] = field(
        default=WITH_TEXT, metadata={"absent": "off"}
    )
    structure: bool = False
    ocr_language: str | None = None
    turn: Annotated[str, described(enum=list(TURNS))] = "auto"
    corrected: bool = False  # the regions come from --from, and are final

    def __post_init__(self) -> None:
        check_choice("--resize", self.resize, ("off", *FILTERS))
        check_choice("--coords", self.coords, COORDS)
        if self.structure:
            object.__setattr__(self, "text", True)
        if self.ocr == WITH_TEXT:
            object.__setattr__(self, "ocr", "auto" if self.text or self.ocr_language else "off")
        check_choice("--ocr", self.ocr, OCR_MODES)
        object.__setattr__(self, "turn", check_choice("--turn", str(self.turn), TURNS))
        if self.ocr_language is not None and self.ocr == "off":
            raise UsageError("--ocr-language cannot serve --ocr off")
        if self.corrected and (self.raw or self.threshold is not None):
            raise UsageError("--from runs no model, so it cannot take --raw or --threshold")
        if self.antialias and self.resize in ("off", "nearest"):
            raise UsageError("--antialias needs --resize bilinear or --resize bicubic")
        if self.direct and self.dpi is not None:
            raise UsageError("--direct draws at the model's input size, so it cannot take --dpi")
        if self.dpi is not None:
            check_dpi("--dpi", self.dpi)
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise UsageError(f"--threshold {self.threshold:g}: must lie between 0 and 1")
        if self.pages is not None:
            object.__setattr__(self, "pages", as_ranges(self.pages))
        if self.labels is not None:
            given = self.labels.split(",") if isinstance(self.labels, str) else self.labels
            names = [check_choice("--labels", name.strip(), LABELS) for name in list(given) or [""]]
            # One spelling, so that equal choices compare as equal.
            object.__setattr__(self, "labels", tuple(sorted(set(names))))
