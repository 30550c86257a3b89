"""From blocks on the upright page to the result: displayed, filtered, converted and rounded."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from layoutcli.content.fields.ticks import cell_fields, checkbox_fields
from layoutcli.content.listings import as_typed
from layoutcli.geometry import Box, union
from layoutcli.labels import CHECKBOXES, FURNITURE
from layoutcli.options import Options
from layoutcli.pages.alternative_texts import alt_of
from layoutcli.pages.frame import as_boxes, as_rows
from layoutcli.pipeline.planning import plan_warnings
from layoutcli.pipeline.preparing import Prepared
from layoutcli.pipeline.recognition import unread_warnings
from layoutcli.pipeline.unwritten import unwritten_words
from layoutcli.regions.block import Block
from layoutcli.regions.fields import with_fields_set_out
from layoutcli.results.types import Cell, Field, Notice, Page, Region
from layoutcli.text.entries import Entry
from layoutcli.text.lexicon import printed_page

if TYPE_CHECKING:
    from layoutcli.content.spans import PageSpans
    from layoutcli.content.tables.grid import Grid

LENGTH_DIGITS, SCORE_DIGITS, FRACTION_DIGITS = 2, 4, 5


def reported_boxes(boxes: Sequence[Box], prepared: Prepared, coords: str) -> list[Box]:
    """Boxes on the upright page, as the output gives them."""
    digits = FRACTION_DIGITS if coords == "normalized" else LENGTH_DIGITS
    pose = prepared.pose
    displayed = pose.to_displayed(boxes) if pose.turn or pose.skew else as_rows(boxes)
    converted = pose.displayed.to_coords(displayed, coords)
    return as_boxes(converted.round(digits) + 0.0)  # no -0.0


def _text(block: Block) -> str:
    if block.label == "code" and block.words and not block.reads_from_the_right:
        return as_typed(block.lines)
    return block.text()


def _spans(prepared: Prepared, blocks: Sequence[Block], texts: Sequence[str]) -> "PageSpans":
    from layoutcli.content.passages import Passage  # a plain `detect` does not wait for these
    from layoutcli.content.spans import PageSpans

    passages = [
        Passage(block.label, block.box, text, [w for line in block.lines for w in line.words])
        for block, text in zip(blocks, texts, strict=True)
    ]
    return PageSpans(prepared.content, passages)


def _grid(block: Block, prepared: Prepared, spans: "PageSpans", texts: Sequence[str]) -> "Grid":
    from layoutcli.content.tables.grid import grid_of  # a plain `detect` does not wait for it

    return grid_of(block.words, prepared.rules, block.box, spans.cell, texts)


def _cells(grid: "Grid", prepared: Prepared, coords: str) -> tuple[Cell, ...]:
    boxes = reported_boxes([cell.box for cell in grid.cells], prepared, coords)
    return tuple(replace(cell, box=box) for cell, box in zip(grid.cells, boxes, strict=True))


def _line_boxes(block: Block, prepared: Prepared, options: Options) -> tuple[Box, ...]:
    if not options.text or not block.words:
        return ()
    boxes = [union(word.box for word in line.words) for line in block.lines]
    return tuple(reported_boxes(boxes, prepared, options.coords))


def _alt(block: Block, prepared: Prepared) -> str | None:
    if block.label != "picture" or not prepared.described:
        return None
    return alt_of(reported_boxes([block.box], prepared, "page")[0], prepared.described)


def _fields(
    block: Block, entries: Sequence[Entry], region: Region, prepared: Prepared, coords: str
) -> tuple[Field, ...]:
    fields = [entry.field for entry in entries]
    if block.label in CHECKBOXES:
        fields += checkbox_fields(block.lines)
    labels = (
        reported_boxes([field.label_box for field in fields], prepared, coords) if fields else []
    )
    values = (
        reported_boxes([field.value_box for field in fields], prepared, coords) if fields else []
    )
    placed = zip(fields, labels, values, strict=True)
    ticks = cell_fields(region.cells or ())  # the cells are in these coordinates already
    return *(
        Field(field.label, field.value, label, value) for field, label, value in placed
    ), *ticks


def _regions(
    prepared: Prepared, blocks: Sequence[Block], options: Options, entries: Sequence[Entry]
) -> tuple[tuple[Region, ...], tuple[Notice, ...]]:
    """The regions, and the warnings about them."""
    blocks, own_entries = with_fields_set_out(blocks, entries if options.text else ())
    boxes = reported_boxes([block.box for block in blocks], prepared, options.coords)
    texts = [_text(block) for block in blocks] if options.text else []
    spans = _spans(prepared, blocks, texts) if options.text else None
    kept = {
        index: block
        for index, block in enumerate(blocks)
        if options.labels is None or block.label in options.labels
    }
    grids = {
        index: _grid(block, prepared, spans, texts)
        for index, block in kept.items()
        if spans and block.label == "table"
    }
    doubts = tuple(Notice("doubtful_table", g.doubt, at) for at, g in grids.items() if g.doubt)
    regions = tuple(
        Region(
            id=index,
            label=block.label,
            score=None if block.score is None else round(block.score, SCORE_DIGITS),
            box=boxes[index],
            order=index,
            parent=block.parent if block.parent in kept else None,
            text=texts[index] if options.text else None,
            recovered=block.score is None,
            model_label=block.model_label,
            style=block.style() if options.text else None,
            cells=_cells(grids[index], prepared, options.coords) if index in grids else None,
            lines=_line_boxes(block, prepared, options),
            spans=spans.spans(index) if spans else (),
            alt=_alt(block, prepared),
            latex=spans.latex(index) if spans else None,
        )
        for index, block in kept.items()
    )
    if not options.text:
        return regions, doubts
    fields = (
        _fields(blocks[r.id], own_entries[r.id], r, prepared, options.coords) for r in regions
    )
    return tuple(
        replace(r, fields=own) if own else r for r, own in zip(regions, fields, strict=True)
    ), doubts


def _printed_page(prepared: Prepared, blocks: Sequence[Block]) -> str | None:
    """Many files only count their pages from 1 in their labels, whatever is printed."""
    label = prepared.content.page_label
    if label and label != str(prepared.number):
        return label
    margins = (block.text() for block in blocks if block.label in FURNITURE and block.words)
    return printed_page(margins) or label or None


def page_of(
    prepared: Prepared, blocks: Sequence[Block], options: Options, entries: Sequence[Entry] = ()
) -> Page:
    plan, content = prepared.plan, prepared.content
    displayed = prepared.pose.displayed
    width, height = displayed.size
    unknown = content.unknown_characters() if options.text else ()
    unread = unread_warnings(prepared, blocks, options.labels)
    regions, doubts = _regions(prepared, blocks, options, entries)
    return Page(
        page=prepared.number,
        width=round(float(width), LENGTH_DIGITS),
        height=round(float(height), LENGTH_DIGITS),
        unit=displayed.unit,
        rotation=displayed.rotation,
        dpi=None if plan.dpi is None else round(float(plan.dpi), LENGTH_DIGITS),
        text_layer=content.text_layer,
        warnings=content.warnings + unknown + unread + plan_warnings(plan, options) + doubts,
        regions=regions,
        turned=prepared.pose.turn,
        skew=prepared.pose.skew,
        ocr=prepared.recognised,
        user_unit=content.user_unit,
        unwritten=unwritten_words(prepared, blocks) if options.structure else (),
        printed_page=_printed_page(prepared, blocks),
    )
