"""What to cut out of a page, and the index of what was cut."""

from collections.abc import Sequence
from dataclasses import dataclass

from layoutcli.geometry import Box, union
from layoutcli.outputs.painting import Painting
from layoutcli.results.structure import PICTURED, StructureBlock
from layoutcli.results.types import Page


@dataclass(frozen=True)
class Crop:
    """One region, or the panels of one figure. The fields are keys of the index."""

    page: int
    ids: tuple[int, ...]
    label: str
    box: Box  # in the coordinates of the result
    caption: str | None

    @property
    def ending(self) -> str:
        return f"p{self.page:04d}-r{self.ids[0]:03d}-{self.label}.png"


def _is_linked(block: StructureBlock) -> bool:
    """Markdown shows these as pictures."""
    if block.kind == "formula":  # one that could not be read
        return not (block.latex or any(span.latex for span in block.spans))
    return block.kind == "figure" or (block.kind in PICTURED and not block.text)


def crops_of(page: Page, coords: str, painting: Painting) -> Sequence[Crop]:
    from layoutcli.structure.document import page_figures  # most workers cut nothing out

    regions = {region.id: region for region in page.regions}
    blocks = page_figures(page, coords)
    crops = {r.id: Crop(page.page, (r.id,), r.label, r.box, None) for r in page.regions}
    for block in blocks:
        own = [regions[reference.id] for reference in block.regions]
        if block.kind not in (*PICTURED, "code") or (block.kind == "code" and len(own) > 1):
            continue
        panels = [r for r in own if r is own[0] or r.label == "picture"]
        for panel in panels[1:]:
            del crops[panel.id]
        caption = None if block.caption is None else blocks[block.caption].text
        ids, box = (
            tuple(r.id for r in panels),
            union(r.box for r in own if r.parent is None or r in panels),
        )
        crops[own[0].id] = Crop(page.page, ids, own[0].label, box, caption or None)
    if painting.kind == "figures":
        return [crops[block.regions[0].id] for block in blocks if _is_linked(block)]
    return [c for c in crops.values() if painting.labels is None or c.label in painting.labels]
