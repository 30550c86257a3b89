"""Corrections from evidence that the pixels lack, in the order they run.

Each is general, and docs/refinement.md shows what it is worth.
"""

from collections.abc import Callable

from layoutcli.regions import joining, listings, relabelling, reviser, splitting, tabs, titles
from layoutcli.regions.block import Block
from layoutcli.regions.survey import Survey

Correction = Callable[[list[Block], Survey], list[Block]]

RULES: dict[str, Correction] = {
    rule.__name__: rule
    for rule in (
        listings.fixed_pitch,
        tabs.tabbed_lines,
        relabelling.named_captions,
        joining.figure_labels,
        joining.formula_parts,
        joining.missed_cells,
        # The reviser is trained on what the rules above leave.
        reviser.line_breaks,
        reviser.doubtful_labels,
        joining.stray_lines,
        splitting.list_markers,
        relabelling.content_in_margins,
        relabelling.small_type_at_the_foot,
        relabelling.unmarked_notes,
        titles.opening_title,
    )
}
