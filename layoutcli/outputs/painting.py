"""Which pictures to make of a page, and their colours."""

from collections.abc import Sequence
from dataclasses import dataclass

from layoutcli.inputs.limits import check_dpi

# The commonest labels have Okabe and Ito's colours, the rest Paul Tol's. No 17 colours are all
# distinct to every eye, so each box also carries its label's name.
COLOURS = {
    "text": "#0072B2", "section_header": "#D55E00", "list_item": "#009E73", "picture": "#CC79A7",
    "table": "#E69F00", "caption": "#56B4E9", "title": "#000000", "formula": "#332288",
    "footnote": "#882255", "page_header": "#666666", "page_footer": "#999933", "code": "#225555",
    "document_index": "#663333", "checkbox_selected": "#117733", "checkbox_unselected": "#CC6677",
    "form": "#AA4499", "key_value_region": "#44AA99",
}  # fmt: skip


@dataclass(frozen=True)
class Painting:
    kind: str  # "overlay", "crops", "figures" for Markdown's crops, or "page" for the bare page
    crop_dpi: float = 200
    labels: Sequence[str] | None = None  # of the crops; other regions may still be their captions

    def __post_init__(self) -> None:
        check_dpi("--crop-dpi", self.crop_dpi)


FIGURES = Painting("figures")
