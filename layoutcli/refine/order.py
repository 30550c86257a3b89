"""Reading order, by cutting the page into columns and bands."""

from collections.abc import Sequence
from dataclasses import dataclass

from layoutcli.geometry import Box, area, gap, intersection, union, y_overlap
from layoutcli.refine.block import Block
from layoutcli.refine.lines import upright

SLACK = 0.004  # of the page: neighbours may overlap this much and still be apart
CAPTION_REACH = 0.05


@dataclass(frozen=True)
class _Unit:
    """Blocks that are read together, with their box as if the page read left to right."""

    box: Box
    blocks: tuple[Block, ...]


def _groups(units: list[_Unit], axis: int, slack: float) -> list[list[_Unit]]:
    """Split wherever a straight gap runs through: axis 0 gives columns, axis 1 bands."""
    groups: list[list[_Unit]] = []
    reach = 0.0
    for unit in sorted(units, key=lambda unit: (unit.box[axis], unit.box[1 - axis])):
        start, end = unit.box[axis], unit.box[axis + 2]
        margin = min(slack, (end - start) / 4)
        if not groups or start + margin >= reach:
            groups.append([])
            reach = end - margin
        groups[-1].append(unit)
        reach = max(reach, end - margin)
    return groups


def _extent(units: list[_Unit]) -> Box:
    return union(unit.box for unit in units)


def _columns(units: list[_Unit], slack: float) -> list[list[_Unit]]:
    """Groups that stand side by side. A short line above a centred one is not a column."""
    columns = _groups(units, 0, slack)
    boxes = [_extent(column) for column in columns]
    beside = all(any(y_overlap(a, b) > 0 for b in boxes if b is not a) for a in boxes)
    return columns if beside else [units]


def _sections(bands: list[list[_Unit]], slack: float) -> list[list[_Unit]]:
    """Join the bands that only cut across the same columns."""
    sections = [bands[0]]
    for band in bands[1:]:
        above = len(_groups(sections[-1], 0, slack))
        joined = sections[-1] + band
        if len(_columns(joined, slack)) >= max(above, 2) and (
            above > 1 or _heads_a_column(sections[-1], band, slack)
        ):
            sections[-1] = joined
        else:
            sections.append(band)
    return sections


def _heads_a_column(above: list[_Unit], band: list[_Unit], slack: float) -> bool:
    """A later column that starts higher than the first. A title over the first stays first."""
    return _extent(above)[0] > _extent(band)[0] + slack and any(
        abs(_extent(above)[0] - unit.box[0]) < 8 * slack and unit.box[0] > _extent(band)[0] + slack
        for unit in band
    )


def _ordered(units: list[_Unit], slack: float) -> list[_Unit]:
    if len(units) < 2:
        return units
    parts = _columns(units, slack)
    if len(parts) == 1:
        bands = _groups(units, 1, slack)
        parts = _sections(bands, slack)
        parts = parts if len(parts) > 1 else bands
    if len(parts) == 1:  # interlocked or overlapping: no straight cut exists
        first = min(units, key=lambda unit: (unit.box[1], unit.box[0]))
        if len(units) > 200:
            return sorted(units, key=lambda unit: (unit.box[1], unit.box[0]))
        parts = [[first], [unit for unit in units if unit is not first]]
    return [unit for part in parts for unit in _ordered(part, slack)]


def _with_captions(units: list[_Unit], scale: float, slack: float) -> list[_Unit]:
    """Each caption joins the nearest figure, unless that would enclose something else."""
    for caption in [unit for unit in units if unit.blocks[0].label == "caption"]:
        figures = [
            unit for unit in units if any(b.label in ("picture", "table") for b in unit.blocks)
        ]
        figure = min(figures, key=lambda unit: gap(unit.box, caption.box), default=None)
        if figure is None or gap(figure.box, caption.box) > CAPTION_REACH * scale:
            continue
        box, others = (
            union((figure.box, caption.box)),
            [u for u in units if u not in (figure, caption)],
        )
        if not any(area(intersection(box, other.box)) > 0.1 * area(other.box) for other in others):
            pair = _ordered([figure, caption], slack)
            units = [*others, _Unit(box, pair[0].blocks + pair[1].blocks)]
    return units


def reading_order(
    blocks: Sequence[Block], scale: float, turn: int = 0, from_right: bool = False
) -> list[Block]:
    """Headers, the body, footnotes, footers. `scale` is the page's long side."""

    def unit(block: Block) -> _Unit:
        x0, y0, x1, y1 = upright(block.box, turn)
        return _Unit((-x1, y0, -x0, y1) if from_right else (x0, y0, x1, y1), (block,))

    stages = {"page_header": 0, "footnote": 2, "page_footer": 3}
    ordered: list[Block] = []
    for stage in range(4):
        units = [unit(block) for block in blocks if stages.get(block.label, 1) == stage]
        units = _ordered(_with_captions(units, scale, SLACK * scale), SLACK * scale)
        ordered += _by_rank([block for found in units for block in found.blocks])
    return ordered


def _by_rank(blocks: list[Block]) -> list[Block]:
    """A model's own order overrules geometry. A block without a rank follows its neighbour."""
    ranks, last = [], -1
    for block in blocks:
        last = last if block.rank is None else block.rank
        ranks.append(last)
    return [blocks[index] for index in sorted(range(len(blocks)), key=ranks.__getitem__)]
